"""The adapter with its HTTP shell, against a server on loopback."""

import asyncio

import pytest

from assistant.providers.base import ProviderError
from assistant.providers.events import Finish, TextDelta, TokenCount
from assistant.providers.http import is_link_local
from assistant.providers.openai_chat import OpenAIChat
from assistant.providers.prompt import PromptMessage, Request
from tests.harness.provider import chunk
from tests.harness.waiting import eventually

REQUEST = Request((PromptMessage("user", "Hello?"),))


@pytest.fixture
def ask(provider, settings):
    """Returns the adapter's events, while the given function plays the server."""
    settings.OPENAI_BASE_URL = provider.url

    async def collect():
        return [event async for event in OpenAIChat("llama3:8b").stream(REQUEST)]

    async def ask(script=None):
        events = asyncio.create_task(collect())
        if script:
            script(await asyncio.to_thread(provider.next_call))
        return await events

    return ask


def answer(call):
    call.answer("Hi")


async def test_it_asks_for_a_stream_with_usage(ask, provider):
    assert await ask(answer) == [TextDelta("Hi"), TokenCount(7, 3), Finish("stop")]

    (call,) = provider.calls
    assert (call.path, call.headers["Authorization"]) == ("/v1/chat/completions", "Bearer the-provider-key")
    assert call.body == {
        "model": "llama3:8b",
        "messages": [{"role": "user", "content": "Hello?"}],
        "stream": True,
        "stream_options": {"include_usage": True},
    }


async def test_a_local_server_needs_no_key(ask, provider, settings):
    settings.OPENAI_API_KEY = ""

    await ask(answer)

    assert "Authorization" not in provider.calls[0].headers


async def test_the_base_url_may_end_in_a_slash_and_a_query(ask, provider, settings):
    settings.OPENAI_BASE_URL += "/?api-version=1"

    await ask(answer)

    assert provider.calls[0].path == "/v1/chat/completions?api-version=1"


async def test_a_key_that_cannot_be_sent_is_explained(ask, settings):
    settings.OPENAI_API_KEY = "two\nlines"

    with pytest.raises(ProviderError, match="provider_settings"):
        await ask()


async def test_done_ends_the_call_though_the_connection_stays_open(ask):
    assert await ask(lambda call: call.write(chunk("stop") + b"data: [DONE]\n\n")) == [Finish("stop")]


@pytest.mark.parametrize("headers", [{}, {"Content-Length": 9999}])
async def test_a_connection_that_breaks_inside_an_event_is_not_a_finish(ask, headers):
    def break_off(call):
        call.respond(**headers)
        call.write(chunk("stop")[:30])
        call.drop()

    assert await ask(break_off) == []


@pytest.mark.usefixtures("ask")
async def test_closing_the_events_hangs_up(provider):
    events = OpenAIChat("any").stream(REQUEST)
    first = asyncio.ensure_future(anext(events))
    call = await asyncio.to_thread(provider.next_call)
    call.say("Hi")
    assert await first == TextDelta("Hi")

    await events.aclose()

    assert await asyncio.to_thread(eventually, call.was_hung_up_on)


@pytest.mark.parametrize(
    ("status", "words", "code"),
    [
        (400, "No.", "provider_error"),
        (400, "This model's maximum context length is 8192", "context_too_long"),
        (401, "No.", "provider_auth"),
        (404, "No.", "unknown_model"),
        (429, "No.", "rate_limited"),
        (429, "insufficient_quota", "provider_credit"),
        (500, "No.", "provider_error"),
        (503, "No.", "provider_overloaded"),
    ],
)
async def test_a_refusal_is_explained_in_our_own_words(ask, status, words, code):
    with pytest.raises(ProviderError) as raised:
        await ask(lambda call: call.refuse(status, f"{words} the-provider-key"))

    assert raised.value.code == code
    assert "the-provider-key" not in raised.value.message


async def test_a_redirect_is_not_followed(ask, provider):
    def redirect(call):
        call.respond(307, Location=f"{provider.url}/elsewhere")
        call.drop()

    with pytest.raises(ProviderError, match="provider_redirect"):
        await ask(redirect)
    assert len(provider.calls) == 1


async def test_a_server_that_hangs_up_without_a_word_is_unreachable(ask):
    with pytest.raises(ProviderError, match="provider_unreachable"):
        await ask(lambda call: call.drop())


def test_link_local_addresses_are_recognised_in_every_spelling():
    assert all(map(is_link_local, ["169.254.0.1", "::ffff:169.254.0.1", "fe80::1", "fe80::1%1"]))
    assert not any(map(is_link_local, ["127.0.0.1", "::1", "10.0.0.1", "192.0.2.1", "::ffff:10.0.0.1"]))
