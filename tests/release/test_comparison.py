"""The comparison itself: it passes what adds, and names what breaks."""

import abc
import argparse

import pytest

from tests.release.comparison import breaks, losses
from tests.release.interface import operations, python, routes

TEXT, NUMBER, MAYBE_TEXT = {"type": "string"}, {"type": "integer"}, {"type": ["string", "null"]}


def shape(*required, **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def api(path="/notes/", sent=None, received=None, query=(), security=({"token": []},)):
    def content(name):
        return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}

    operation = {
        "operationId": "addNote",
        "security": security,
        "parameters": [{"in": "query", "name": "q", "schema": TEXT} | each for each in query],
        "requestBody": content("Sent"),
        "responses": {"201": content("Received")},
    }
    schemas = {
        "Sent": sent or shape("text", text=TEXT, colour=TEXT | {"enum": ["red"]}),
        "Received": received or shape("id", id=TEXT),
    }
    return routes.describe({"paths": {path: {"post": operation}}, "components": {"schemas": schemas}})


def command(*added):
    parser = argparse.ArgumentParser()
    for name, options in added:
        parser.add_argument(name, **options)
    return operations.arguments(parser)


def members(**added):
    return python.of(type("Thing", (abc.ABC,), {"close": lambda self: None} | added))


RED = TEXT | {"enum": ["red"]}
NAME, PORT = ("name", {}), ("--port", {})
FUNCTION = python.of(lambda a, b=1: None)


async def awaited(a, b=1): ...


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (api(), api() | api("/other/", sent=shape("new", new=TEXT))),
        (api(), api(query=[{}])),
        (api(), api(sent=shape("text", text=TEXT, colour=RED, size=NUMBER))),
        (api(), api(sent=shape(text=MAYBE_TEXT, colour=TEXT | {"enum": ["red", "blue"]}))),
        (api(), api(sent=shape("text", text=TEXT, colour=RED, box=shape("width", width=NUMBER)))),
        (api(), api(received=shape("id", "size", id=TEXT, size=NUMBER))),
        (command(NAME), command(NAME, PORT, ("rest", {"nargs": "*"}))),
        (FUNCTION, python.of(lambda a=0, b=1, c=2, *, d=3: None)),
        (members(), members(open=lambda self, path: None)),
    ],
)
def test_what_only_adds_passes(old, new):
    assert old != new
    assert list(breaks(old, new)) == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (api(), api("/other/"), "POST /notes/ is gone"),
        (api(), api(security=[{"session": []}]), "with token is gone"),
        (api(query=[{}]), api(), "query q is gone"),
        (api(), api(query=[{"required": True}]), "query q is newly required"),
        (api(), api(sent=shape("text", text=TEXT)), "field colour is gone"),
        (api(), api(sent=shape("text", "colour", text=TEXT, colour=RED)), "colour is newly required"),
        (api(), api(sent=shape("text", text=TEXT, colour=TEXT | {"enum": ["blue"]})), "value red is gone"),
        (api(), api(sent=shape("text", text=NUMBER, colour=RED)), "text > as string is gone"),
        (api(), api(received=shape("key", key=TEXT)), "field id is gone"),
        (api(), api(received=shape(id=TEXT)), "id > always is gone"),
        (api(), api(received=shape("id", id=MAYBE_TEXT)), "id > as null is newly required"),
        (command(NAME, PORT), command(NAME), "--port is gone"),
        (command(PORT), command(("--port", {"required": True})), "--port is newly required"),
        (command(NAME), command(NAME, ("file", {})), "argument 2 is newly required"),
        (command(("--yes", {"action": "store_true"})), command(("--yes", {})), "no value is gone"),
        (FUNCTION, python.of(lambda a: None), "b is gone"),
        (FUNCTION, python.of(lambda a, b: None), "b is newly required"),
        (FUNCTION, python.of(lambda a, c=2, b=1: None), "b > in place 1 is gone"),
        (FUNCTION, python.of(awaited), "called is gone"),
        (members(size=1), members(), "size is gone"),
        (members(), members(open=abc.abstractmethod(lambda self: None)), "open is newly required"),
    ],
)
def test_what_is_removed_or_newly_required_is_named(old, new, complaint):
    (found,) = breaks(old, new)
    assert found.endswith(complaint)


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        ({"parts": [{"text": "a", "state": "done"}], "more": 1}, []),
        ({}, [".parts is gone"]),
        ({"parts": []}, [".parts was [{'text': 'a'}], and is []"]),
        ({"parts": [{"text": "b"}]}, [".parts[0].text was 'a', and is 'b'"]),
    ],
)
def test_data_may_gain_fields_and_nothing_else(new, lost):
    assert list(losses({"parts": [{"text": "a"}]}, new)) == lost
