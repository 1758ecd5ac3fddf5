"""The adapter with its HTTP shell, against a server on loopback."""

import asyncio
import json

import pytest
from aiohttp import ClientConnectorError, web
from aiohttp.test_utils import TestServer as Server

from plumbing.outbound.policy import AddressRefused
from providers import http
from providers.base import Options, ProviderError
from providers.events import Finish, TextDelta, TokenCount
from providers.http import connection_failure
from providers.openai_chat import OpenAIChat
from providers.openai_chat.provider_state import keep
from providers.prompt import PromptMessage, Reasoning, Request, ToolCall
from tests.harness.provider import chunk
from tests.harness.waiting import eventually

REQUEST = Request((PromptMessage("user", "Hello?"),))


@pytest.fixture
def ask(provider):
    """Returns the adapter's events, while the given functions play the server, one to each request."""

    async def collect(request, options):
        return [event async for event in OpenAIChat("llama3:8b", options).stream(request)]

    async def ask(*scripts, request=REQUEST, **options):
        access = {"base_url": provider.url, "api_key": "the-provider-key"}
        events = asyncio.create_task(collect(request, Options(**access | options)))
        for script in scripts:
            script(await asyncio.to_thread(provider.next_call))
        return await events

    return ask


def refuse(status, words):
    return lambda call: call.refuse(status, words)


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


async def test_a_local_server_needs_no_key(ask, provider):
    await ask(answer, api_key="")

    assert "Authorization" not in provider.calls[0].headers


async def test_the_base_url_may_end_in_a_slash_and_a_query(ask, provider):
    await ask(answer, base_url=f"{provider.url}/?api-version=1")

    assert provider.calls[0].path == "/v1/chat/completions?api-version=1"


async def test_a_key_that_cannot_be_sent_is_explained(ask):
    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_settings"):
        await ask(api_key="two\nlines")


async def test_done_ends_the_call_though_the_connection_stays_open(ask):
    assert await ask(lambda call: call.write(chunk("stop") + b"data: [DONE]\n\n")) == [Finish("stop")]


@pytest.mark.parametrize("headers", [{}, {"Content-Length": 9999}])
async def test_a_connection_that_breaks_inside_an_event_is_not_a_finish(ask, headers):
    def break_off(call):
        call.respond(**headers)
        call.write(chunk("stop")[:30])
        call.drop()

    assert await ask(break_off) == []


async def test_closing_the_events_hangs_up(provider):
    events = OpenAIChat("any", Options(base_url=provider.url)).stream(REQUEST)
    first = asyncio.ensure_future(anext(events))
    call = await asyncio.to_thread(provider.next_call)
    call.say("Hi")
    assert await first == TextDelta("Hi")

    await events.aclose()

    assert await asyncio.to_thread(eventually, call.was_hung_up_on)


async def test_keep_alives_do_not_hold_a_finished_call_open(provider, ask, monkeypatch):
    monkeypatch.setattr(http, "LINGER_SECONDS", 0.3)
    events = asyncio.create_task(ask())
    call = await asyncio.to_thread(provider.next_call)
    call.write(chunk("stop"))

    while not (await asyncio.wait([events], timeout=0.01))[0]:
        call.write(b": still here\n\n")

    assert events.result() == [Finish("stop")]


async def test_a_refusal_is_explained_in_our_own_words_and_says_when_to_come_back(ask):
    def limit(call):
        call.respond(429, **{"Retry-After": 7})
        call.write(b"Slow down, the-provider-key")
        call.drop()

    with pytest.raises(ProviderError) as raised:
        await ask(limit)

    assert (raised.value.code, raised.value.retry_after) == ("rate_limited", 7)
    assert "the-provider-key" not in raised.value.message


@pytest.mark.parametrize("status", [400, 422])
async def test_a_server_that_rejects_stream_options_is_asked_again_without_them(ask, provider, status):
    events = await ask(refuse(status, "Unknown: stream_options"), answer)

    assert events[0] == TextDelta("Hi")
    assert ["stream_options" in call.body for call in provider.calls] == [True, False]


async def test_the_output_limit_is_renamed_for_a_server_that_asks_for_that(ask, provider):
    await ask(refuse(400, "Not max_tokens: use max_completion_tokens"), answer, max_output_tokens=9)

    first, second = (call.body for call in provider.calls)
    assert (first["max_tokens"], second["max_completion_tokens"], "max_tokens" in second) == (9, 9, False)


async def test_the_same_request_is_never_sent_twice(ask, provider):
    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_error"):
        await ask(*[refuse(400, "stream_options")] * 2)

    assert len(provider.calls) == 2


WANTS_REASONING = "The `reasoning_content` in the thinking mode must be passed back to the API."


def after_a_call(field):
    """The thought came in that field. With no field, it is another model's."""
    thought = Reasoning("Hm", keep("llama3:8b", field=field))
    step = PromptMessage("assistant", "", reasoning=(thought,), tool_calls=(ToolCall("1", "f", {}, "7"),))
    return Request((*REQUEST.messages, step))


@pytest.mark.parametrize("words", [WANTS_REASONING, "Missing `reasoning_content` field in the message"])
async def test_deepseek_can_go_on_from_another_models_tool_call(ask, provider, words):
    await ask(refuse(400, words), answer, request=after_a_call(None))

    assert [call.body["messages"][1].get("reasoning_content") for call in provider.calls] == [None, " "]


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
async def test_a_server_that_refuses_earlier_reasoning_is_asked_again_without_it(ask, provider, field):
    await ask(
        refuse(400, f"'messages.1' : property '{field}' is unsupported"), answer, request=after_a_call(field)
    )

    assert [call.body["messages"][1].get(field) for call in provider.calls] == ["Hm", None]


async def test_a_server_that_both_wants_and_refuses_reasoning_is_not_asked_for_ever(ask, provider):
    scripts = refuse(400, WANTS_REASONING), refuse(400, "property 'reasoning_content' is unsupported")

    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_error"):
        await ask(*scripts, request=after_a_call(None))

    assert len(provider.calls) == 2


async def listed(status, body):
    async def models(request):
        assert request.headers["Authorization"] == "Bearer k"
        return web.Response(status=status, text=json.dumps(body))

    app = web.Application()
    app.router.add_get("/v1/models", models)
    async with Server(app, host="127.0.0.1") as server:
        return await OpenAIChat("", Options(base_url=str(server.make_url("/v1")), api_key="k")).list_models()


@pytest.mark.parametrize(
    ("data", "names"), [([{"id": "b"}, {"id": "a"}, {"id": "b"}], ["a", "b"]), (None, [])]
)
async def test_models_are_listed_once_each_and_in_order(data, names):
    assert await listed(200, {"data": data}) == names


@pytest.mark.parametrize(("status", "code"), [(401, "provider_auth"), (200, "bad_response")])
async def test_an_answer_that_is_no_list_of_models_is_a_failure(status, code):
    with pytest.raises(ProviderError, check=lambda error: error.code == code):
        await listed(status, {"error": "No."})


async def test_a_redirect_is_not_followed(ask, provider):
    def redirect(call):
        call.respond(307, Location=f"{provider.url}/elsewhere")
        call.drop()

    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_redirect"):
        await ask(redirect)
    assert len(provider.calls) == 1


async def test_a_server_that_hangs_up_without_a_word_is_unreachable(ask):
    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_unreachable"):
        await ask(lambda call: call.drop())


async def test_a_failure_of_tls_is_named():
    async with Server(web.Application(), host="127.0.0.1") as plain:
        with pytest.raises(ProviderError) as raised:
            await OpenAIChat("m", Options(base_url=f"https://127.0.0.1:{plain.port}")).list_models()

    assert "(no secure connection could be made)" in raised.value.message


async def test_the_passwords_in_netrc_go_to_no_provider(ask, provider, monkeypatch, tmp_path):
    (netrc := tmp_path / "netrc").write_text("default login ada password secret")
    monkeypatch.setenv("NETRC", str(netrc))

    await ask(answer, api_key="")

    assert "Authorization" not in provider.calls[0].headers


async def test_the_environments_proxy_is_used_except_where_it_says_not_to(ask, provider, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://ada:secret@127.0.0.1:{provider.server_port}")
    for exceptions in ("localhost", "127.0.0.1"):
        monkeypatch.setenv("no_proxy", exceptions)
        await ask(answer)

    assert [(call.path, call.headers["Proxy-Authorization"]) for call in provider.calls] == [
        (f"{provider.url}/chat/completions", "Basic YWRhOnNlY3JldA=="),
        ("/v1/chat/completions", None),
    ]


def test_a_refused_address_is_explained_and_not_tried_again():
    failure = connection_failure(ClientConnectorError(None, AddressRefused()), "llm.example")

    assert "llm.example has a link-local address" in failure.message
    assert not failure.is_transient
