import pytest

from providers.base import ProviderError
from providers.events import Citation, Finish, TokenCount
from providers.events import ReasoningDelta as Reasoning
from providers.events import TextDelta as Text
from tests.harness.provider import chunk, event
from tests.providers.chat_reading import translate
from tests.providers.splitting import joined, splits

HI, STOP, DONE = chunk(content="Hi"), chunk("stop"), b"data: [DONE]\n\n"


def usage(prompt, completion, **more):
    return event({"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": completion, **more}})


def citing(url, **more):
    return chunk(annotations=[{"type": "url_citation", "url_citation": {"url": url, **more}}])


RESPONSES = {
    "the usual": (HI + STOP + usage(7, 3) + DONE, [Text("Hi"), TokenCount(7, 3), Finish("stop")]),
    "no [DONE]": (HI + STOP, [Text("Hi"), Finish("stop")]),
    "cut off": (HI, [Text("Hi")]),
    "more after [DONE]": (STOP + DONE + HI, [Finish("stop")]),
    "text with the finish": (chunk("length", content="Hi"), [Text("Hi"), Finish("length")]),
    "filtered": (chunk("content_filter"), [Finish("content-filter")]),
    "an unknown reason": (chunk("tired"), [Finish("other")]),
    "nothing to show": (chunk(role="assistant", content="") + chunk("", content=None) + event({}), []),
    "reasoning_content": (chunk(reasoning_content="Hmm") + HI, [Reasoning("Hmm"), Text("Hi")]),
    "reasoning": (chunk(reasoning="Hmm", content="Hi"), [Reasoning("Hmm"), Text("Hi")]),
    "reasoning under both names": (chunk(reasoning="Hmm", reasoning_content="Hmm"), [Reasoning("Hmm")]),
    "think tags": (chunk(content="<thi") + chunk(content="nk>a</think>") + HI, [Reasoning("a"), Text("Hi")]),
    "a refusal": (chunk(refusal="No") + STOP, [Text("No"), Finish("content-filter")]),
    "[DONE] alone, after an answer": (HI + DONE, [Text("Hi"), Finish("other")]),
    "[DONE] alone, after nothing": (chunk(role="assistant", content="") + DONE, []),
    "[DONE] alone, after a thought": (chunk(content="<think>Hm") + DONE, [Reasoning("Hm")]),
    "cut off after a finish that was none": (STOP + HI, [Text("Hi")]),
    "a filter after the finish": (
        HI + STOP + chunk("content_filter"),
        [Text("Hi"), Finish("content-filter")],
    ),
    "a stop after a cut-off": (chunk("length") + STOP, [Finish("length")]),
    "a reason with a detail": (chunk("content_filter: RECITATION"), [Finish("content-filter")]),
    "tool_calls without a call": (HI + chunk("tool_calls"), [Text("Hi"), Finish("stop")]),
    "no delta": (event({"choices": [{"content_filter_results": {}}]}) + HI, [Text("Hi")]),
    "content in blocks": (
        chunk(content=[{"type": "thinking", "thinking": [{"text": "Hm"}]}, {"type": "text", "text": "Hi"}]),
        [Reasoning("Hm"), Text("Hi")],
    ),
    "a citation, twice": (citing("https://a.test", title="A") * 2, [Citation("A", "https://a.test")]),
    "a citation without a title": (citing("https://a.test"), [Citation("https://a.test", "https://a.test")]),
    "a citation that is no web page": (citing("javascript:1") + chunk(annotations=[{"type": "file"}, 7]), []),
    "bare citations": (event({"citations": ["http://a.test"]}), [Citation("http://a.test", "http://a.test")]),
    "reasoning only in the total": (usage(7, 3, total_tokens=30), [TokenCount(7, 23)]),
    "impossible counts": (
        STOP + usage(7, 2**70) + usage(-1, 3) + usage("7", True) + usage(0, 0) + event({"usage": [1]}),
        [Finish("stop")],
    ),
    "not streamed, and no reason": (
        b'{"object": "chat.completion", "choices": [{"message": {"content": "Hi"}}]}',
        [Text("Hi"), Finish("other")],
    ),
    "running counts": (usage(7, 1) + usage(7, 2), [TokenCount(7, 1), TokenCount(7, 2)]),
    "OpenAI's cached tokens": (
        usage(7, 3, prompt_tokens_details={"cached_tokens": 4}),
        [TokenCount(7, 3, 4)],
    ),
    "DeepSeek's cached tokens": (usage(7, 3, prompt_cache_hit_tokens=4), [TokenCount(7, 3, 4)]),
    "Moonshot's cached tokens": (usage(7, 3, cached_tokens=7), [TokenCount(7, 3, 7)]),
    "impossible cached tokens": (usage(7, 3, cached_tokens=8, prompt_tokens_details=[1]), [TokenCount(7, 3)]),
    "half a count": (usage(7, None), []),
    "NUL and a lone surrogate": (chunk(content="\x00\ud83d"), [Text("\x00\ud83d")]),
    "broken UTF-8": (HI.replace(b"Hi", b"H\xff"), [Text("H\ufffd")]),
    "not streamed": (
        b'{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}',
        [Text("Hi"), Finish("stop")],
    ),
}
FAILURES = {
    "not JSON": (b"data: nonsense\n\n", "bad_response"),
    "not an object": (event([1]), "bad_response"),
    "a wrong type": (chunk(content=7), "bad_response"),
    "too deep": (b'data: {"error": ' + b"[" * 100_000 + b"\n\n", "bad_response"),
    "an error object": (event({"error": {"message": "Oops"}}), "provider_error"),
    "an error string": (event({"error": "Oops"}), "provider_error"),
    "an error with a status": (event({"error": {"code": 429}}), "rate_limited"),
    "a status as a string": (event({"error": {"code": "503"}}), "provider_overloaded"),
    "an error with a type": (event({"error": {"type": "server_error"}}), "provider_trouble"),
    "an error in a list": (event([{"error": {"code": 503}}]), "provider_overloaded"),
    "an error in the choice": (event({"choices": [{"error": {"code": 502}}]}), "provider_trouble"),
    "an error as the whole chunk": (event({"object": "error", "code": 404}), "unknown_model"),
    "an error as a field": (b'error: {"code": 400, "message": "context size"}\n\n', "context_too_long"),
    "an error in Groq's own field": (event({"x_groq": {"error": "over_capacity"}}), "provider_overloaded"),
    "a call that Groq cannot read": (event({"error": {"code": "tool_use_failed"}}), "bad_tool_call"),
    "a call that Gemini cannot read": (
        chunk("function_call_filter: MALFORMED_FUNCTION_CALL"),
        "bad_tool_call",
    ),
    "aborted": (chunk("abort"), "provider_trouble"),
    "an error as the reason": (chunk("error"), "provider_error"),
}


@pytest.mark.parametrize(("response", "expected"), RESPONSES.values(), ids=RESPONSES)
def test_the_events_are_the_same_wherever_the_bytes_are_split(response, expected):
    for chunks in splits(response):
        assert joined(translate(chunks)) == expected, chunks


@pytest.mark.parametrize(("response", "code"), FAILURES.values(), ids=FAILURES)
def test_a_failure_inside_a_successful_response_is_a_failure(response, code):
    with pytest.raises(ProviderError) as raised:
        translate([HI, response, STOP, DONE])

    assert raised.value.code == code


@pytest.mark.parametrize("thought", [chunk(content="Hm</think>"), chunk(reasoning_content="Hm")])
def test_a_model_that_starts_in_reasoning_is_read_whether_or_not_the_server_takes_it_out(thought):
    assert translate([thought, HI], starts_in_reasoning=True) == [Reasoning("Hm"), Text("Hi")]
