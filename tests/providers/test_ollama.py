"""The adapter against a stand-in that behaves as Ollama 0.24 does. `benchmarks.ollama` runs the real one."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from providers.base import CallRefused, Options, ProviderError
from providers.events import Finish, ReasoningDelta, TextDelta, TokenCount
from providers.http import leftovers
from providers.openai_chat import OpenAIChat, ollama
from providers.openai_chat.ollama_wire import OllamaTranslator, native_body
from providers.openai_chat.provider_state import keep
from providers.openai_chat.request import body_of
from providers.prompt import Image, PromptMessage, Reasoning, Request, Tool, ToolCall
from providers.sse import JsonLines
from tests.harness.provider import event
from tests.providers.chat_reading import calls_in
from tests.providers.splitting import splits

CONTEXT = 20  # the stand-in counts a word as a token
ANSWER = [TextDelta("Hi"), TokenCount(7, 3), Finish("stop")]
PHOTO = Image("image/png", b"png")
TOOL = Tool("f", "Does it.", {"type": "object"})


def line(**message):
    return json.dumps({"message": {"role": "assistant", "content": ""} | message, "done": False}) + "\n"


def last_line(reason="stop"):
    return json.dumps({"done": True, "done_reason": reason, "prompt_eval_count": 7, "eval_count": 3}) + "\n"


class StandIn:
    def __init__(self):
        self.url = ""
        self.paths = []
        self.fingerprint = "fp_ollama"
        self.has_own_api = True
        self.capabilities = ["completion"]

    async def ask(self, text="Hello?", images=(), tools=()):
        request = Request((PromptMessage("user", text, images),), tools=tools)
        return [each async for each in OpenAIChat("smol", Options(base_url=self.url)).stream(request)]

    async def handle(self, request):
        self.paths.append(request.path)
        if request.path == "/v1/chat/completions":  # it answers a prompt of any length
            choice = {"delta": {"content": "Hi"}, "finish_reason": "stop"}
            usage = {"prompt_tokens": 7, "completion_tokens": 3}
            chunk = {"system_fingerprint": self.fingerprint, "choices": [choice], "usage": usage}
            return web.Response(body=event(chunk) + b"data: [DONE]\n\n")
        if not self.has_own_api:
            raise web.HTTPNotFound
        if request.path == "/api/ps":
            sizes = {"smol:large": 999, "smol:latest": CONTEXT}
            models = [{"name": name, "context_length": size} for name, size in sizes.items()]
            return web.json_response({"models": models})
        if request.path == "/api/show":
            return web.json_response({"capabilities": self.capabilities})
        return self.chat(await request.json())

    def chat(self, body):
        words = sum(len(message["content"].split()) for message in body["messages"])
        if "tools" in body:
            return web.json_response({"error": "smol:latest does not support tools"}, status=400)
        if words > CONTEXT and body.get("truncate") is False:
            return web.json_response({"error": "the input length exceeds the context length"}, status=400)
        return web.Response(text=line(content="Hi") + last_line())


@pytest.fixture
async def server(monkeypatch):
    monkeypatch.setattr(ollama, "_found_at", set())
    stand_in, app = StandIn(), web.Application()
    app.router.add_route("*", "/{path:.*}", stand_in.handle)
    async with Server(app, host="127.0.0.1") as running:
        stand_in.url = str(running.make_url("/v1"))
        yield stand_in


@pytest.mark.parametrize("earlier_calls", [0, 1])
async def test_a_prompt_that_does_not_fit_is_refused_with_the_contexts_size(server, earlier_calls):
    for _ in range(earlier_calls):
        await server.ask()
    request = Request((PromptMessage("user", "word " * (CONTEXT + 1)),))

    with pytest.raises(CallRefused) as raised:
        await anext(OpenAIChat("smol", Options(base_url=server.url)).stream(request))

    assert (raised.value.code, raised.value.context_tokens) == ("context_too_long", CONTEXT)


async def test_only_the_first_call_is_made_twice(server):
    assert [await server.ask(), await server.ask()] == [ANSWER, ANSWER]

    assert server.paths == ["/v1/chat/completions", "/api/ps", "/api/chat", "/api/ps", "/api/chat"]


async def test_on_ollamas_port_no_call_is_made_twice(server, monkeypatch):
    monkeypatch.setattr(ollama, "PORT", int(server.url.removesuffix("/v1").rpartition(":")[2]))

    assert await server.ask() == ANSWER
    assert server.paths == ["/api/ps", "/api/chat"]


async def test_another_server_gets_no_other_request(server):
    server.fingerprint = "b9222"

    assert await server.ask() == ANSWER
    assert server.paths == ["/v1/chat/completions"]


async def test_a_gateway_that_passes_on_the_fingerprint_is_read_as_it_is(server):
    server.has_own_api = False

    assert await server.ask() == ANSWER
    assert server.paths == ["/v1/chat/completions", "/api/ps"]


async def test_a_server_that_takes_ollamas_place_is_asked_about_it_once(server):
    await server.ask()
    server.fingerprint, server.has_own_api, server.paths = None, False, []

    assert [await server.ask(), await server.ask()] == [ANSWER, ANSWER]
    assert server.paths == ["/api/ps", "/v1/chat/completions", "/v1/chat/completions"]


async def test_a_model_that_takes_no_tools_is_asked_again_without_them(server):
    assert await server.ask(tools=(TOOL,)) == ANSWER


async def test_images_go_only_to_a_model_that_can_see(server):
    with pytest.raises(CallRefused, check=lambda error: error.code == "no_vision"):
        await server.ask(images=(PHOTO,))

    server.capabilities.append("vision")
    assert await server.ask(images=(PHOTO,)) == ANSWER


def test_a_request_keeps_its_meaning_in_ollamas_form():
    call = ToolCall("1", "f", {"a": "é"}, "7", metadata=keep("m", id="x"))
    thought = Reasoning("Hm", keep("m", field="reasoning"))
    step = PromptMessage("assistant", "", reasoning=(thought,), tool_calls=(call,))
    request = Request((PromptMessage("user", "See", (PHOTO,)), step), tools=(TOOL,))
    body = body_of(request, "m", Options(temperature=0, max_output_tokens=9, reasoning_effort="none"))

    sent_call = {"id": "x", "function": {"name": "f", "arguments": {"a": "é"}}}
    assert native_body(body) == {
        "model": "m",
        "messages": [
            {"role": "user", "content": "See", "images": ["cG5n"]},
            {"role": "assistant", "content": "", "thinking": "Hm", "tool_calls": [sent_call]},
            {"role": "tool", "content": "7", "tool_call_id": "x", "tool_name": "f"},
        ],
        "tools": body["tools"],
        "think": False,
        "options": {"temperature": 0, "num_predict": 9},
        "truncate": False,
        "shift": False,
    }


def translate(chunks):
    lines, translator = JsonLines(), OllamaTranslator("m", has_tools=False)
    events = [each for chunk in chunks for payload in lines.feed(chunk) for each in translator.read(payload)]
    return events + list(leftovers(lines, translator))


RESPONSES = {
    "a thought": (line(thinking="Hm") + line(content="Hi") + last_line(), [ReasoningDelta("Hm"), *ANSWER]),
    "a full context": (last_line("length").strip(), [TokenCount(7, 3), Finish("length")]),
    "cut off": (line(content="Hi") + last_line()[:20], [TextDelta("Hi")]),
}


@pytest.mark.parametrize(("response", "expected"), RESPONSES.values(), ids=RESPONSES)
def test_the_events_are_the_same_wherever_the_bytes_are_split(response, expected):
    for chunks in splits(response.encode()):
        assert translate(chunks) == expected, chunks


@pytest.mark.parametrize("ids", [({}, {}), ({"id": "a"}, {"id": "b"})])
def test_two_calls_of_one_tool_stay_apart(ids):
    first = ids[0] | {"function": {"index": 0, "name": "f", "arguments": {}}}
    second = ids[1] | {"function": {"index": 1, "name": "f", "arguments": {"a": 1}}}

    events = translate([(line(tool_calls=[first]) + line(tool_calls=[second]) + last_line()).encode()])

    assert (calls_in(events), events[-1]) == ([("f", "{}"), ("f", '{"a": 1}')], Finish("tool-calls"))


def test_an_error_in_the_stream_fails_the_call():
    with pytest.raises(ProviderError, check=lambda error: error.code == "bad_tool_call"):
        translate([b'{"error": "error parsing tool call: raw=..."}\n'])
