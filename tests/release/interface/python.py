"""The names that the `steadychat` package exports, and how each is called."""

import dataclasses
import dis
import importlib
import inspect
import pkgutil

import steadychat
from tests.release.comparison import required

# These classes are handed over ready made, or have members for the project's own use. Only these are public.
MEMBERS = {
    "Citation": "__init__ title url",
    "Image": "data media_type",
    "Impersonal": "__init__",
    "Personal": "__init__",
    "Preparation": "conversation_id notes notice progress question reply_id tools user_id",
    "PromptMessage": "images role text tool_calls",
    "Provider": "calls_tools host label model name sees_images stream",
    "ProviderError": "__init__ code message",
    "Pump": "committed emit fold stream",
    "Reading": "__init__",
    "Request": "messages tools",
    "Runtime": "running",
    "StreamConsumer": "as_asgi",
    "Tool": "description name parameters",
    "ToolCall": "failed id input name result",
}
INTERNAL_PARAMETERS = {"self", "until_pause", "without"}
VARIADIC = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def describe():
    names = [f"steadychat.{each.name}" for each in pkgutil.iter_modules(steadychat.__path__)]
    return {
        module.__name__: {name: of(getattr(module, name)) for name in module.__all__}
        for module in map(importlib.import_module, names)
    }


def of(thing):
    if inspect.isclass(thing):
        return _class(thing)
    if not inspect.isroutine(thing):
        return {}
    parameters = [
        each for each in inspect.signature(thing).parameters.values() if each.name not in INTERNAL_PARAMETERS
    ]
    return {"awaited" if inspect.iscoroutinefunction(thing) else "called": {}} | {
        VARIADIC.get(each.kind, each.name): _parameter(each, place) for place, each in enumerate(parameters)
    }


def _parameter(parameter, place):
    if parameter.kind in VARIADIC:
        return {}
    return {
        **({} if parameter.kind is parameter.POSITIONAL_ONLY else {"by name": {}}),
        **({} if parameter.kind is parameter.KEYWORD_ONLY else {f"in place {place}": {}}),
        **required(parameter.default is parameter.empty),
    }


def _class(cls):
    members, abstract = _members(cls), getattr(cls, "__abstractmethods__", frozenset())
    public = members & set(MEMBERS[cls.__name__].split()) if cls.__name__ in MEMBERS else members
    return {name: of(getattr(cls, name, None)) | required(name in abstract) for name in public | abstract}


def _members(cls):
    """With the attributes that instances get when they are made."""
    names = {*dir(cls), *inspect.get_annotations(cls)} - set(dir(Exception))
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    elif inspect.isfunction(cls.__init__):
        names |= {each.argval for each in dis.get_instructions(cls.__init__) if each.opname == "STORE_ATTR"}
    return {name for name in names if not name.startswith("_")} | {"__init__"}
