"""Each protocol carries a request's controls, or refuses them by name."""

import json
import re

import pytest

from plumbing.errors import Invalid
from providers.anthropic import request as anthropic
from providers.base import Options, ProviderError, Unsupported
from providers.controls import JsonFormat, NamedTool, Sampling
from providers.failures import refused
from providers.local.provider import LocalProvider
from providers.openai_chat import OpenAIChat
from providers.openai_chat import request as chat
from providers.openai_chat.ollama_wire import native_body
from providers.openai_responses import request as responses
from providers.prompt import PromptMessage, Request, Tool
from tests.harness.provider import chunk
from tests.providers.typed_streams import collect, served

SCHEMA = {"type": "object", "required": ["city"]}
DESCRIBED = {"name": "place", "schema": SCHEMA, "strict": True}
REFUSED = object()
PROTOCOLS = {
    "chat": lambda request, options: chat.body_of(request, "m", options),
    "responses": lambda request, options: responses.body_of(request, "m", options),
    "anthropic": lambda request, options: anthropic.body_of(request, "claude-sonnet-4-5", options),
    "adaptive": lambda request, options: anthropic.body_of(request, "claude-opus-4-7", options),
    "ollama": lambda request, options: native_body(chat.body_of(request, "m", options)),
}


def asking(tools=True, **controls):
    fields = {name: controls.pop(name) for name in {"tool_choice", "response_format", "stop"} & {*controls}}
    offered = (Tool("find", "Finds", {}),) if tools else ()
    return Request((PromptMessage("user", "Hi"),), tools=offered, sampling=Sampling(**controls), **fields)


def changes(protocol, request, **options):
    """The fields in which the body differs from that of a request with no controls."""
    plain, body = (PROTOCOLS[protocol](each, Options(**options)) for each in (asking(request.tools), request))
    return {name: body.get(name) for name in plain | body if body.get(name) != plain.get(name)}


def sampled(name, value, *refusing):
    bodies = dict.fromkeys(["chat", "responses", "anthropic"], {name: value})  # noqa: RUF024
    return name, value, bodies | {"ollama": {"options": {name: value}}} | dict.fromkeys(refusing, REFUSED)


def choosing(choice, chat, responses, anthropic, ollama):
    sent = {"chat": chat, "responses": responses, "anthropic": anthropic}
    bodies = {protocol: {"tool_choice": value} for protocol, value in sent.items()}
    return "tool_choice", choice, bodies | {"ollama": ollama}


TABLE = [
    choosing("auto", "auto", "auto", {"type": "auto"}, {}),
    choosing("none", "none", "none", {"type": "none"}, {"tools": None}),
    choosing("required", "required", "required", {"type": "any"}, REFUSED),
    choosing(
        NamedTool("find"),
        {"type": "function", "function": {"name": "find"}},
        {"type": "function", "name": "find"},
        {"type": "tool", "name": "find"},
        REFUSED,
    ),
    (
        "response_format",
        JsonFormat(),
        {
            "chat": {"response_format": {"type": "json_object"}},
            "responses": {"text": {"format": {"type": "json_object"}}},
            "anthropic": REFUSED,
            "ollama": {"format": "json"},
        },
    ),
    (
        "response_format",
        JsonFormat(**DESCRIBED),
        {
            "chat": {"response_format": {"type": "json_schema", "json_schema": DESCRIBED}},
            "responses": {"text": {"format": {"type": "json_schema", **DESCRIBED}}},
            "anthropic": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
            "ollama": {"format": SCHEMA},
        },
    ),
    (
        "stop",
        ("END",),
        {
            "chat": {"stop": ["END"]},
            "responses": REFUSED,
            "anthropic": {"stop_sequences": ["END"]},
            "ollama": {"options": {"stop": ["END"]}},
        },
    ),
    sampled("temperature", 0, "adaptive"),
    sampled("temperature", 1.5, "anthropic"),
    sampled("top_p", 0.9, "adaptive"),
    sampled("top_k", 1, "responses", "adaptive"),
    sampled("seed", 0, "responses", "anthropic"),
    sampled("presence_penalty", 0.5, "responses", "anthropic"),
    sampled("frequency_penalty", -0.5, "responses", "anthropic"),
]
CELLS = [(protocol, name, value, sent) for name, value, row in TABLE for protocol, sent in row.items()]


@pytest.mark.parametrize(("protocol", "name", "value", "sent"), [c for c in CELLS if c[-1] is not REFUSED])
def test_a_control_is_carried(protocol, name, value, sent):
    assert changes(protocol, asking(**{name: value})) == sent


@pytest.mark.parametrize(
    ("protocol", "name", "value", "effort"),
    [
        *((*cell[:-1], None) for cell in CELLS if cell[-1] is REFUSED),
        ("responses", "temperature", 0, "low"),
        ("responses", "top_p", 0.5, "low"),
        ("anthropic", "temperature", 0, "low"),
        ("anthropic", "tool_choice", "required", "low"),
    ],
)
def test_a_control_that_cannot_be_carried_is_refused_by_name(protocol, name, value, effort):
    with pytest.raises(Unsupported, match=name) as raised:
        changes(protocol, asking(**{name: value}), reasoning_effort=effort)

    assert raised.value.field == name


@pytest.mark.parametrize("protocol", ["chat", "responses", "anthropic"])
def test_a_requests_temperature_wins_over_the_models(protocol):
    assert changes(protocol, asking(temperature=0), temperature=0.7) == {"temperature": 0}


@pytest.mark.parametrize("protocol", ["responses", "anthropic", "adaptive"])
def test_a_model_that_reasons_takes_the_sampling_that_it_has_anyway(protocol):
    assert changes(protocol, asking(temperature=1, top_p=1), reasoning_effort="low") == {}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_tool_choice_is_not_sent_without_tools(protocol):
    assert changes(protocol, asking(tools=False, tool_choice="auto")) == {}


def test_anthropic_keeps_the_effort_beside_a_format_and_sends_top_p_alone():
    formatted = changes("adaptive", asking(response_format=JsonFormat(SCHEMA)), reasoning_effort="low")

    assert formatted["output_config"].keys() == {"effort", "format"}
    assert changes("anthropic", asking(top_p=0.9), temperature=0.7) == {"temperature": None, "top_p": 0.9}


@pytest.mark.parametrize(("protocol", "module"), [("chat", chat), ("responses", responses)])
def test_rewording_drops_no_control(protocol, module):
    request = asking(tool_choice="required", response_format=JsonFormat(), temperature=0, top_p=0.5)
    sent = changes(protocol, request)

    assert sent.items() <= module.reworded(PROTOCOLS[protocol](request, Options()), {*sent, "role"}).items()


@pytest.mark.parametrize("choice", ["auto", "required", NamedTool("find")])
def test_tools_that_were_chosen_are_not_reworded_away(choice):
    with pytest.raises(Unsupported, match="tool_choice"):
        chat.reworded(chat.body_of(asking(tool_choice=choice), "m", Options()), {"tools"})


def test_tools_that_may_not_be_called_go_with_their_choice():
    body = chat.reworded(chat.body_of(asking(tool_choice="none"), "m", Options()), {"tools"})

    assert not body.keys() & {"tools", "tool_choice"}


@pytest.mark.parametrize("name", ["stop", "response_format", "top_p", "seed", "presence_penalty"])
def test_a_servers_own_rejection_names_the_control(name):
    assert f"about {name}" in refused(400, {}, json.dumps({"error": {"param": name}}).encode()).message


async def test_openai_is_asked_in_chat_completions_for_what_responses_lacks(provider, monkeypatch):
    monkeypatch.setattr("providers.openai_routing.OPENAI_HOST", re.compile(r"127\.0\.0\.1"))
    events = OpenAIChat("m", Options(base_url=provider.url)).stream(asking(stop=("END",)))

    await served(provider, collect(events), (200, chunk("stop")))

    assert [(call.path, call.body["stop"]) for call in provider.calls] == [("/v1/chat/completions", ["END"])]


async def test_top_k_goes_to_no_chat_completions_server_but_ollama(provider):
    with pytest.raises(Unsupported, match="top_k"):
        await collect(OpenAIChat("m", Options(base_url=provider.url)).stream(asking(top_k=5)))

    assert not provider.calls


@pytest.mark.parametrize(("name", "value"), [("tool_choice", "required"), ("response_format", JsonFormat())])
async def test_the_embedded_model_refuses_before_it_loads(name, value, tmp_path):
    with pytest.raises(ProviderError, match=name):
        await collect(LocalProvider(str(tmp_path)).stream(asking(**{name: value})))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("temperature", -1),
        ("temperature", float("nan")),
        ("top_k", 0),
        ("seed", 2**63),
        ("stop", ("",)),
        ("stop", ("a" * 1001,)),
        ("stop", ("a",) * 17),
        ("tool_choice", "required"),
        ("tool_choice", NamedTool("find")),
    ],
)
def test_a_control_that_makes_no_sense_is_invalid(name, value):
    with pytest.raises(Invalid) as raised:
        asking(tools=False, **{name: value})

    assert raised.value.field == name
