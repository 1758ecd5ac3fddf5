"""OpenAI's SDK and the adapter read the same bytes, cut at random places, and must agree."""

import itertools
import json
import random

import httpx2
import openai
import pytest
from openai.lib.streaming.chat import ChatCompletionStreamState

from providers.base import ProviderError
from providers.events import Citation, ReasoningDelta, TextDelta, TokenCount, ToolCallStart
from providers.openai_chat.provider_state import kept_for
from tests.harness.quick import seeds
from tests.providers.chat_reading import calls_in, translate

WORDS = ["a", " b", "\n\n", "é", "😀", "\u2028", '"', "\\", "{", "}", "data: ", "[DONE]", "\r"]
ENVELOPE = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m"}


def prose(dice):
    return "".join(dice.choices(WORDS, k=dice.randint(1, 12)))


def cut(dice, whole):
    places = sorted(dice.sample(range(1, len(whole)), dice.randint(0, min(len(whole) - 1, len(whole) // 3))))
    return [whole[start:end] for start, end in itertools.pairwise([0, *places, len(whole)])]


def call_deltas(dice, count):
    """The calls begin in order, and then their arguments come interleaved."""
    for index in range(count):
        function = {"name": f"tool_{index}", "arguments": ""}
        yield {"tool_calls": [{"index": index, "id": f"id{index}", "type": "function", "function": function}]}
    arguments = [cut(dice, json.dumps({"q": prose(dice)}, ensure_ascii=False)) for _ in range(count)]
    while unfinished := [index for index in range(count) if arguments[index]]:
        index = dice.choice(unfinished)
        yield {"tool_calls": [{"index": index, "function": {"arguments": arguments[index].pop(0)}}]}


def payloads(dice):
    refuses = dice.random() < 0.15
    calls = 0 if refuses else dice.choice([0, 0, 1, 3])
    deltas = [{"role": "assistant"}]
    for field in ("reasoning_content", "refusal" if refuses else "content"):
        if field == "refusal" or dice.random() < 0.7:
            deltas += [{field: piece} for piece in cut(dice, prose(dice))]
    if dice.random() < 0.3:
        source = {"url": "https://example.test/", "title": prose(dice), "start_index": 0, "end_index": 1}
        deltas.append({"annotations": [{"type": "url_citation", "url_citation": source}]})
    for delta in [*deltas, *call_deltas(dice, calls)]:
        yield ENVELOPE | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    reason = dice.choice(["tool_calls" if calls else "stop"] * 3 + ["length", "content_filter"])
    yield ENVELOPE | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
    if dice.random() < 0.8:
        prompt, output = dice.randint(1, 9999), dice.randint(0, 9999)
        usage = {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output}
        yield ENVELOPE | {"choices": [], "usage": usage}


def on_the_wire(dice, payloads):
    field, end = dice.choice(["data: ", "data:"]), dice.choice(["\n", "\r\n", "\r"]) * 2
    data = [json.dumps(each, ensure_ascii=dice.random() < 0.5) for each in payloads]
    data += dice.choice([["[DONE]"], []])
    return cut(
        dice, "".join(dice.choice(["", f": ping{end}"]) + field + each + end for each in data).encode()
    )


def read_by_sdk(chunks):
    def respond(request):
        return httpx2.Response(200, headers={"Content-Type": "text/event-stream"}, content=iter(chunks))

    transport = httpx2.Client(transport=httpx2.MockTransport(respond), trust_env=False)
    state = ChatCompletionStreamState()
    with openai.OpenAI(base_url="http://127.0.0.1/v1", api_key="k", http_client=transport) as client:
        for chunk in client.chat.completions.create(model="m", messages=[], stream=True):
            state.handle_chunk(chunk)
    (choice,), usage = state.current_completion_snapshot.choices, state.current_completion_snapshot.usage
    message, calls = choice.message, choice.message.tool_calls or []
    return {
        "text": message.content or message.refusal or "",
        "reasoning": getattr(message, "reasoning_content", ""),
        "sources": [Citation(a.url_citation.title, a.url_citation.url) for a in message.annotations or []],
        "calls": [(call.function.name, call.function.arguments) for call in calls],
        "ids": [call.id for call in calls],
        "usage": [TokenCount(usage.prompt_tokens, usage.completion_tokens)] if usage else [],
        "reason": "content-filter" if message.refusal else choice.finish_reason.replace("_", "-"),
    }


def read_by_adapter(chunks):
    events = translate(chunks)

    def only(kind):
        return [event for event in events if isinstance(event, kind)]

    return {
        "text": "".join(event.text for event in only(TextDelta)),
        "reasoning": "".join(event.text for event in only(ReasoningDelta)),
        "sources": only(Citation),
        "calls": calls_in(events),
        "ids": [kept_for("m", event.metadata)["id"] for event in only(ToolCallStart)],
        "usage": only(TokenCount),
        "reason": events[-1].reason,
    }


@pytest.mark.parametrize("seed", seeds(60))
def test_both_assemble_the_same_reply(seed):
    dice = random.Random(seed)
    chunks = on_the_wire(dice, payloads(dice))

    assert read_by_adapter(chunks) == read_by_sdk(chunks)


@pytest.mark.parametrize("seed", range(10))
def test_both_fail_on_an_error_anywhere_in_the_stream(seed):
    dice = random.Random(seed)
    response = list(payloads(dice))
    response.insert(dice.randint(0, len(response)), {"error": {"message": "Oops"}})
    chunks = on_the_wire(dice, response)

    with pytest.raises(openai.APIError, match="Oops"):
        read_by_sdk(chunks)
    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_error"):
        read_by_adapter(chunks)
