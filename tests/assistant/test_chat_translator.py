import pytest

from assistant.providers.base import ProviderError
from assistant.providers.base import ReasoningDelta as Reasoning
from assistant.providers.base import TextDelta as Text
from assistant.providers.events import Finish, TokenCount
from assistant.providers.openai_chat import ChatTranslator
from assistant.providers.sse import Payloads
from tests.assistant.splitting import joined, splits
from tests.harness.provider import chunk, event

HI, STOP, DONE = chunk(content="Hi"), chunk("stop"), b"data: [DONE]\n\n"


def usage(prompt, completion):
    return event({"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": completion}})


RESPONSES = {
    "the usual": (HI + STOP + usage(7, 3) + DONE, [Text("Hi"), TokenCount(7, 3), Finish("stop")]),
    "no [DONE]": (HI + STOP, [Text("Hi"), Finish("stop")]),
    "cut off": (HI, [Text("Hi")]),
    "more after [DONE]": (STOP + DONE + HI, [Finish("stop")]),
    "text with the finish": (chunk("length", content="Hi"), [Text("Hi"), Finish("length")]),
    "filtered": (chunk("content_filter"), [Finish("content-filter")]),
    "an unknown reason": (chunk("eos"), [Finish("other")]),
    "nothing to show": (chunk(role="assistant", content="") + chunk("", content=None) + event({}), []),
    "reasoning_content": (chunk(reasoning_content="Hmm") + HI, [Reasoning("Hmm"), Text("Hi")]),
    "reasoning": (chunk(reasoning="Hmm", content="Hi"), [Reasoning("Hmm"), Text("Hi")]),
    "reasoning under both names": (chunk(reasoning="Hmm", reasoning_content="Hmm"), [Reasoning("Hmm")]),
    "think tags": (chunk(content="<thi") + chunk(content="nk>a</think>") + HI, [Reasoning("a"), Text("Hi")]),
    "a refusal": (chunk(refusal="No"), [Text("No")]),
    "running counts": (usage(7, 1) + usage(7, 2), [TokenCount(7, 1), TokenCount(7, 2)]),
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
    "a count that no column holds": (usage(7, 2**70), "bad_response"),
    "too deep": (b'data: {"error": ' + b"[" * 100_000 + b"\n\n", "bad_response"),
    "an error object": (event({"error": {"message": "Oops"}}), "provider_error"),
    "an error string": (event({"error": "Oops"}), "provider_error"),
    "an error with a status": (event({"error": {"code": 429}}), "rate_limited"),
    "an error as the reason": (chunk("error"), "provider_error"),
}


def translate(chunks):
    splitter, translator = Payloads(), ChatTranslator()
    payloads = [payload for each in chunks for payload in splitter.feed(each)] + splitter.close()
    return [each for payload in payloads for each in translator.read(payload)] + list(translator.close())


@pytest.mark.parametrize(("response", "expected"), RESPONSES.values(), ids=RESPONSES)
def test_the_events_are_the_same_wherever_the_bytes_are_split(response, expected):
    for chunks in splits(response):
        assert joined(translate(chunks)) == expected, chunks


@pytest.mark.parametrize(("response", "code"), FAILURES.values(), ids=FAILURES)
def test_a_failure_inside_a_successful_response_is_a_failure(response, code):
    with pytest.raises(ProviderError) as raised:
        translate([HI, response, STOP, DONE])

    assert raised.value.code == code
