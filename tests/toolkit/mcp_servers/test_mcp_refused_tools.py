"""A provider refuses some tools, and does not say which or why."""

import json
import threading

import pytest

from assistant.models import ProviderFailure
from assistant.turn import refused_tools
from tests.assistant.turn.test_fitting import notices
from tests.harness.client import text_of

NAMES = [f"p__{name}" for name in "abcdefg"]


@pytest.fixture
def model(provider, plain, configure, monkeypatch):
    """It answers with the server's tools that it was given, unless it `refuses` the call."""

    def serve():
        while call := provider.unseen.get():
            if server.refuses(call):
                call.refuse(400, "Nope, secret words.")
            else:
                call.answer(" ".join(name[3:] for name in call.tools if name in NAMES) or "none")

    monkeypatch.setattr(refused_tools, "_refused", {})
    plain.offer(*"abcdefg")
    configure(p=plain.entry)
    (server := threading.Thread(target=serve)).start()
    yield server
    provider.unseen.put(None)
    server.join()


def test_a_reply_goes_on_without_them_and_the_next_does_not_search_again(model, client, provider):
    model.refuses = lambda call: {"p__b", "p__g"} & set(call.tools)

    first = client.ended(client.send())
    calls = len(provider.calls)
    second = client.ended(client.send())

    for message in (first, second):
        assert (message["status"], text_of(message)) == ("complete", "a c d e f")
        assert [notice.endswith(": p__b, p__g.") for notice in notices(message)] == [True]
    assert (len(provider.calls) - calls, "calculator" in provider.calls[-1].tools) == (1, True)
    failures = ProviderFailure.objects.order_by("created_at")
    assert [failure.code for failure in failures] == ["provider_error", "tool_refused"]
    assert "p__b, p__g" in failures[1].cause
    assert "secret" not in str(list(failures.values()))


def test_the_search_pays_for_a_schema_at_most_twice(model, client, provider):
    model.refuses = lambda call: {"p__b", "p__d", "p__f"} & set(call.tools)

    assert text_of(client.ended(client.send())) == "a c e g"

    *search, _ = (call for call in provider.calls if not model.refuses(call))
    assert max(sum(name in call.tools for call in search) for name in NAMES) <= 2


@pytest.mark.parametrize("first", ["Hello", "Poison"])
def test_once_the_tools_were_taken_a_rejection_costs_no_further_call(model, client, provider, first):
    model.refuses = lambda call: "Poison" in json.dumps(call.body)
    client.ended(client.send(first))
    calls = len(provider.calls)

    assert client.ended(client.send("Poison"))["status"] == "failed"
    assert all(map(model.refuses, provider.calls[calls:]))


def test_a_limit_on_the_number_of_tools_keeps_as_many_as_fit(model, client):
    model.refuses = lambda call: len(set(call.tools) & set(NAMES)) > 4

    assert text_of(client.ended(client.send())) == "a b c d"


@pytest.mark.parametrize(
    "refuses", [lambda call: True, lambda call: "Poison" in json.dumps(call.body)], ids=["always", "prompt"]
)
def test_another_rejection_still_fails_the_reply_and_costs_no_tool(model, client, refuses):
    model.refuses = refuses
    failed = client.ended(client.send("Poison"))
    model.refuses = lambda call: False

    assert (failed["error"]["code"], notices(failed)) == ("provider_error", [])
    assert text_of(client.ended(client.send())) == "a b c d e f g"
