import json
import re

import pytest

from providers.base import CallRefused, Options
from providers.openai_chat import OpenAIChat
from providers.openai_routing import starts_in_responses
from providers.prompt import PromptMessage, Request, Tool
from tests.harness.provider import chunk
from tests.providers.responses_streams import call, stream
from tests.providers.typed_streams import assemble, collect, served, wire

REQUEST = Request((PromptMessage("user", "Hi"),), tools=(Tool("search", "Finds", {"type": "object"}),))
CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
CALLS_SEARCH = (200, wire(stream([call("{}")])))


def rejection(param, message="Not with this model."):
    return 400, json.dumps({"error": {"message": message, "param": param}}).encode()


NO_TOOLS_HERE = rejection(
    "reasoning_effort",
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions.",
)


async def ask(provider, *answers, **options):
    model = OpenAIChat("deployment", Options(base_url=provider.url, api_key="key", **options))
    return assemble(await served(provider, collect(model.stream(REQUEST)), *answers))


def paths(provider):
    return [each.path for each in provider.calls]


@pytest.mark.parametrize(
    ("model", "base_url", "expected"),
    [
        ("gpt-5.6-sol", "https://api.openai.com/v1", True),
        ("gpt-4.1", "https://API.openai.com:443/v1/", True),
        ("gpt-6-luna", "https://eu.api.openai.com/v1", True),
        ("o3-deep-research", "https://api.openai.com/v1", True),
        ("ft:gpt-4.1:acme:site-search-bot:1", "https://api.openai.com/v1", True),
        ("gpt-5-search-api", "https://api.openai.com/v1", False),
        ("gpt-audio", "https://api.openai.com/v1", False),
        ("o1-mini", "https://api.openai.com/v1", False),
        ("gpt-5.6-sol", "https://api.openai.com.example.org/v1", False),
        ("gpt-5.6-sol", "https://example.org/api.openai.com/v1", False),
        ("llama3.2", "http://localhost:11434/v1", False),
    ],
)
def test_only_openai_itself_is_asked_in_responses_first(model, base_url, expected):
    assert starts_in_responses(model, base_url) is expected


async def test_openai_gets_the_tools_in_responses_and_stores_nothing(provider, monkeypatch):
    monkeypatch.setattr("providers.openai_routing.OPENAI_HOST", re.compile(r"127\.0\.0\.1"))

    answer = await ask(provider, CALLS_SEARCH)

    (sent,) = provider.calls
    assert (sent.path, sent.body["store"], sent.headers["Authorization"]) == (RESPONSES, False, "Bearer key")
    assert [tool["name"] for tool in sent.body["tools"]] == ["search"]
    assert answer.calls == [("search", "{}")]


async def test_a_server_that_passes_the_refusal_on_is_asked_in_responses(provider):
    answer = await ask(provider, NO_TOOLS_HERE, CALLS_SEARCH)

    assert (paths(provider), answer.calls) == ([CHAT, RESPONSES], [("search", "{}")])


@pytest.mark.parametrize("status", [404, 405])
async def test_a_gateway_without_responses_gets_the_tools_with_reasoning_off(provider, status):
    answer = await ask(provider, NO_TOOLS_HERE, (status, b""), (200, chunk("stop", content="Hello")))

    last = provider.calls[-1]
    assert (last.path, last.body["reasoning_effort"], last.tools) == (CHAT, "none", ["search"])
    assert answer.text == "Hello"


async def test_an_effort_that_an_administrator_chose_is_not_turned_off(provider):
    with pytest.raises(CallRefused, match="about reasoning_effort"):
        await ask(provider, NO_TOOLS_HERE, (404, b""), reasoning_effort="high")

    assert paths(provider) == [CHAT, RESPONSES]


@pytest.mark.parametrize(
    ("answers", "code"),
    [([rejection("messages")], "provider_error"), ([NO_TOOLS_HERE, (429, b"")], "rate_limited")],
)
async def test_any_other_refusal_stands(provider, answers, code):
    with pytest.raises(CallRefused) as refused:
        await ask(provider, *answers)

    assert (refused.value.code, len(provider.calls)) == (code, len(answers))
