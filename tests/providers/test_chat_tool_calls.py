import pytest

from providers.base import Options, ProviderError
from providers.events import Finish, ReasoningEnd, ToolCallStart
from providers.openai_chat.request import body_of
from providers.prompt import PromptMessage, Reasoning, Request, ToolCall
from providers.sse import EVENT_BYTES
from tests.harness.provider import chunk
from tests.providers.chat_reading import calls_in, translate

A, B = '{"a":1}', '{"b":2}'
SIGNATURE = {"google": {"thought_signature": "c2ln"}}


def piece(index=None, id=None, name=None, arguments=None, **more):
    return {"index": index, "id": id, "function": {"name": name, "arguments": arguments}, **more}


def streamed(pieces, reason="tool_calls"):
    return [*(chunk(tool_calls=[each]) for each in pieces), chunk(reason)]


TWO = [("f", A), ("f", B)]
CALLS = {
    "interleaved": ([piece(0, "x", "f"), piece(1, "y", "f", B), piece(0, arguments=A)], TWO),
    "one index": (
        [piece(0, "x", "f"), piece(0, "", None, A), piece(0, "y", "f"), piece(0, "", None, B)],
        TWO,
    ),
    "one index, interleaved": (
        [piece(0, "x", "f"), piece(0, "y", "f"), piece(0, "x", None, A), piece(0, "y", None, B)],
        TWO,
    ),
    "no index": ([piece(None, "x", "f", A[:3]), piece(arguments=A[3:]), piece(None, "y", "f", B)], TWO),
    "an index only at first": ([piece(0, "x", "f"), piece(arguments=A)], [("f", A)]),
    "no id": ([piece(0, None, "f", A), piece(1, None, "f", B)], TWO),
    "neither": ([piece(name="f", arguments=A), piece(name="f", arguments=B)], TWO),
    "one id": ([piece(0, "x", "f", A), piece(1, "x", "f", B)], TWO),
    "one id and one index": ([piece(0, "x", "f", A), piece(0, "x", "f", B)], TWO),
    "a new id on every piece": ([piece(0, "x", "f", A[:3]), piece(0, "y", None, A[3:])], [("f", A)]),
    "all repeated": ([piece(0, "x", "f", A[:3]), piece(0, "x", "f", A[3:]), piece(0, "x", "f")], [("f", A)]),
    "only the name repeated": (
        [piece(0, "x", "f"), piece(0, None, "f", A), piece(0, None, "f", "")],
        [("f", A)],
    ),
    "a repeated name, and braces in a string": (
        [piece(0, None, "f", text) for text in ('{"a":"\\', '"}', '{"}')],
        [("f", '{"a":"\\"}{"}')],
    ),
    "a name in pieces": ([piece(0, "x", "get"), piece(0, None, "_it", A)], [("get_it", A)]),
    "a late name": ([piece(0, "x", None, A), piece(0, None, "f")], [("f", A)]),
    "empty arguments": ([piece(0, "x", "f", ""), piece(0, "y", "g")], [("f", "{}"), ("g", "{}")]),
    "arguments as an object": ([piece(0, "x", "f", {"a": 1})], [("f", '{"a": 1}')]),
    "indexes with gaps": ([piece(-1, "x", "f", A), piece(60_000, "y", "f", B)], TWO),
    "an empty piece": ([piece(0, "x", "f", A), piece(1)], [("f", A)]),
}


@pytest.mark.parametrize("reason", ["tool_calls", "stop"])
@pytest.mark.parametrize(("pieces", "expected"), CALLS.values(), ids=CALLS)
def test_pieces_are_sorted_into_calls(pieces, expected, reason):
    events = translate(streamed(pieces, reason))

    assert (calls_in(events), events[-1]) == (expected, Finish("tool-calls"))


def test_a_call_that_begins_after_a_finish_needs_another_finish():
    events = translate([*streamed([piece(0, "x", "f", A)]), chunk(tool_calls=[piece(1, "y", "f", B[:3])])])

    assert not any(isinstance(event, Finish) for event in events)


def test_a_call_that_was_cut_off_is_not_made_to_look_whole():
    events = translate(streamed([piece(0, "x", "f")], "length"))

    assert (calls_in(events), events[-1]) == ([("f", "")], Finish("length"))


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(2**31, "x", "f")],
        [piece(-2, "x", "f")],
        [piece(0, "x", None, A)],
        [piece(0, "x", None, "a" * (EVENT_BYTES // 8))] * 9 + [piece(0, None, "f")],
    ],
    ids=["a huge index", "a negative index", "no name", "too much before the name"],
)
def test_an_impossible_call_fails_the_reply(pieces):
    with pytest.raises(ProviderError, check=lambda error: error.code == "bad_response"):
        translate(streamed(pieces))


def test_63000_calls_in_one_response_are_all_read():
    events = translate(streamed(piece(0, str(number), "f", A) for number in range(63_000)))

    assert calls_in(events) == [("f", A)] * 63_000


def sent_back(chunks, model="m", thought=""):
    """The assistant's message in the request that follows this response."""
    events = translate(chunks, has_tools=True)
    reasoning = [Reasoning(thought, each.metadata) for each in events if isinstance(each, ReasoningEnd)]
    starts = [each for each in events if isinstance(each, ToolCallStart)]
    calls = [ToolCall("ours", each.name, {}, "done", metadata=each.metadata) for each in starts]
    step = PromptMessage("assistant", "", reasoning=tuple(reasoning), tool_calls=tuple(calls))
    return body_of(Request((step,)), model, Options())["messages"][0]


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(0, "x", "f", A, extra_content=SIGNATURE)],
        [piece(None, "x", "f", A), {"extra_content": SIGNATURE}],
    ],
    ids=["with the call", "after it"],
)
def test_a_thought_signature_goes_back_with_its_call(pieces):
    (call,) = sent_back(streamed(pieces))["tool_calls"]

    assert (call["id"], call["extra_content"]) == ("x", SIGNATURE)


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_the_thought_before_a_call_goes_back_in_the_field_it_came_in(field):
    response = [chunk(**{field: "Hm"}), *streamed([piece(0, "x", "f", A)])]

    assert sent_back(response, thought="Hm")[field] == "Hm"


def test_fragments_of_a_signed_thought_go_back_as_one():
    text, sealed = (
        {"type": "reasoning.text", "index": 0},
        {"type": "reasoning.encrypted", "data": "e", "id": "x"},
    )
    fragments = [
        text | {"text": "H", "signature": ""},
        text | {"text": "m"},
        text | {"signature": "s"},
        sealed,
    ]
    response = [*(chunk(reasoning_details=[each]) for each in fragments), *streamed([piece(0, "x", "f", A)])]

    assert sent_back(response)["reasoning_details"] == [text | {"text": "Hm", "signature": "s"}, sealed]


def test_another_model_gets_no_thought_and_no_signature():
    response = [chunk(reasoning="Hm"), *streamed([piece(0, "x", "f", A, extra_content=SIGNATURE)])]

    assert sent_back(response, model="another", thought="Hm") == {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "call00000", "type": "function", "function": {"name": "f", "arguments": "{}"}}],
    }
