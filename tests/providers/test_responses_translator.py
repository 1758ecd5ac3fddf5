import copy
import itertools
import json
import random
import re
import tracemalloc

import openai
import pytest

from providers.events import ReasoningEnd, TextDelta, TokenCount
from providers.openai_responses.translator import ResponsesTranslator
from providers.typed_events import MOST_INDEXES
from tests.harness.quick import seeds
from tests.providers.responses_streams import (
    USAGE,
    call,
    event,
    message,
    random_stream,
    response,
    said,
    stream,
    thought,
)
from tests.providers.typed_streams import UNSEEN, Answer, assemble, cut, sdk_options, translate, wire

THOUGHT, MESSAGE, CALL = thought("Hm", encrypted_content="sealed"), message(said("Hello")), call('{"q": 1}')
WHOLE = stream([THOUGHT, MESSAGE, CALL])
SEAL = {"openai": {"itemId": "rs_1", "reasoningEncryptedContent": "sealed"}}
COUNT = TokenCount(11, 5, cache_read=4)
ANSWER = Answer("Hello", [("Hm", SEAL)], [], [("search", '{"q": 1}')], (11, 5), "tool-calls")


def read(payloads):
    return translate(ResponsesTranslator(), [wire(payloads)])


def answer_to(payloads):
    seen, error = read(payloads)
    assert error is None
    return assemble(seen)


def place_of(name, index=None):
    return next(
        place
        for place, each in enumerate(WHOLE)
        if each["type"] == f"response.{name}" and index in (None, each.get("output_index"))
    )


def changed(name, index=None, **fields):
    place = place_of(name, index)
    return [*WHOLE[:place], WHOLE[place] | fields, *WHOLE[place + 1 :]]


def late(name, after, index=None, **fields):
    place = place_of(after, index) + 1
    return [*WHOLE[:place], WHOLE[place_of(name, index)] | fields, *WHOLE[place:]]


def ending_in(output, status="completed", **fields):
    return [*WHOLE[:-1], event(status, response=response(output, status, **fields))]


def without(*names):
    return [each for each in WHOLE if not any(name in each["type"] for name in names)]


def as_the_sdk_reads(chunks):
    with openai.OpenAI(**sdk_options(chunks)).responses.stream(model="m", input="Hi") as events:
        *_, last = events
    final, answer = last.response, Answer(finish="stop")
    for item in final.output:
        if item.type == "message":
            text = "".join(getattr(part, "text", None) or part.refusal for part in item.content)
            answer.text = "\n\n".join(filter(None, [answer.text, text]))
            notes = [note for part in item.content for note in getattr(part, "annotations", ())]
            answer.citations += [(n.title, n.url) if hasattr(n, "url") else (n.filename, None) for n in notes]
        elif item.type == "reasoning":
            text = "\n\n".join(part.text for part in [*item.summary, *(item.content or ())])
            seal = {"reasoningEncryptedContent": item.encrypted_content} if item.encrypted_content else {}
            answer.thoughts.append((text, {"openai": {"itemId": item.id} | seal}))
        elif item.type == "function_call":
            answer.calls.append((item.name, item.arguments))
    answer.tokens, answer.finish = (final.usage.input_tokens, final.usage.output_tokens), finish_of(final)
    return answer


def finish_of(final):
    if final.incomplete_details:
        return "length" if final.incomplete_details.reason == "max_output_tokens" else "content-filter"
    if any(
        part.type == "refusal" for item in final.output if item.type == "message" for part in item.content
    ):
        return "content-filter"
    return "tool-calls" if any(item.type == "function_call" for item in final.output) else "stop"


def test_each_message_is_a_paragraph_but_its_parts_run_on():
    output = [
        message(said("")),
        message(said("Let me "), said("look."), id="b"),
        message(said("Yes."), id="c"),
    ]

    assert answer_to(stream(output, pieces=lambda text: ["", *text])).text == "Let me look.\n\nYes."


@pytest.mark.parametrize("seed", seeds(60))
def test_a_random_response_reads_as_in_openais_sdk_however_it_is_cut_and_as_plain_json(seed):
    dice = random.Random(seed)
    payloads = random_stream(dice)
    chunks = cut(wire(payloads, escaped=seed % 2), dice, most=200)
    plain = cut(json.dumps(payloads[-1]["response"]).encode(), dice)

    expected = as_the_sdk_reads(chunks)

    assert assemble(translate(ResponsesTranslator(), chunks)[0]) == expected
    assert assemble(translate(ResponsesTranslator(), plain)[0]) == expected


VIOLATIONS = {
    "text after its done": late("output_text.delta", "output_text.done", delta=UNSEEN),
    "text after its part": late("output_text.delta", "content_part.done", delta=UNSEEN),
    "new part after its item": late(
        "output_text.delta", "output_item.done", 1, delta=UNSEEN, content_index=1
    ),
    "reasoning after its done": late(
        "reasoning_summary_text.delta", "reasoning_summary_text.done", delta=UNSEEN
    ),
    "arguments after their done": late(
        "function_call_arguments.delta", "function_call_arguments.done", delta=UNSEEN
    ),
    "item added twice": late("output_item.added", "output_item.done", 1, item=message(said(UNSEEN))),
    "part added twice": late("content_part.added", "output_text.delta", part=said(UNSEEN)),
    "text for no item": changed("output_text.delta", output_index=7, item_id="msg_7", delta=UNSEEN),
    "text for a call": changed("output_text.delta", output_index=2, item_id="fc_1", delta=UNSEEN),
    "reasoning in a message": changed(
        "output_text.delta", type="response.reasoning_text.delta", delta=UNSEEN
    ),
    "text done differs": changed("output_text.done", text=UNSEEN),
    "text done adds": changed("output_text.done", text=f"Hello{UNSEEN}"),
    "text done is empty": changed("output_text.done", text=""),
    "part done differs": changed("content_part.done", part=said(UNSEEN)),
    "reasoning done differs": changed("reasoning_summary_text.done", text=UNSEEN),
    "summary done differs": changed("reasoning_summary_part.done", part=thought(UNSEEN)["summary"][0]),
    "arguments done differ": changed("function_call_arguments.done", arguments=UNSEEN),
    "item done differs": changed("output_item.done", 1, item=message(said(UNSEEN))),
    "item done adds a part": changed("output_item.done", 1, item=message(said("Hello"), said(UNSEEN))),
    "item done skips reasoning": changed("output_item.done", 0, item=thought()),
    "item done adds reasoning": changed("output_item.done", 0, item=thought("Hm", UNSEEN)),
    "item done renames the call": changed("output_item.done", 2, item=CALL | {"name": UNSEEN}),
    "reasoning only in its done": without("reasoning_summary_text.delta"),
    "reasoning only in its item": without("reasoning_summary"),
    "negative index": changed("output_item.added", 1, output_index=-1),
    "huge index": changed("output_item.added", 1, output_index=MOST_INDEXES),
    "no index": changed("output_item.added", 1, output_index=None),
    "huge part index": changed("output_text.delta", content_index=10**30, delta=UNSEEN),
    "delta that is no text": changed("output_text.delta", delta=[UNSEEN]),
}
RAW = [{"type": "reasoning_text", "text": UNSEEN}]
FALSE_ENDINGS = {
    "other text": [THOUGHT, message(said(UNSEEN)), CALL],
    "a refusal for the text": [THOUGHT, message({"type": "refusal", "refusal": "Hello"}), CALL],
    "other reasoning": [thought(UNSEEN), MESSAGE, CALL],
    "other arguments": [THOUGHT, MESSAGE, call(UNSEEN)],
    "arguments that are no text": [THOUGHT, MESSAGE, call({"q": UNSEEN})],
    "output of another shape": [THOUGHT, MESSAGE | {"content": UNSEEN}, CALL],
    "other text under another id": [THOUGHT, message(said(UNSEEN), id="msg_2"), CALL],
    "no reasoning item": [MESSAGE, CALL],
    "no summary": [thought(), MESSAGE, CALL],
    "no call": [THOUGHT, MESSAGE],
    "new raw reasoning": [THOUGHT | {"content": RAW}, MESSAGE, CALL],
    "new reasoning of an unknown type": [THOUGHT | {"content": [RAW[0] | {"type": "new"}]}, MESSAGE, CALL],
    "a new reasoning item": [THOUGHT, MESSAGE, CALL, thought(id="rs_2", encrypted_content=UNSEEN)],
    "a new message": [THOUGHT, MESSAGE, CALL, message(said(UNSEEN), id="msg_2")],
    "a new call": [THOUGHT, MESSAGE, CALL, call(UNSEEN, id="fc_2")],
}


def assert_failed_for_good(seen, error):
    assert (error.code, error.is_transient) == ("bad_response", False)
    assert assemble(seen).finish is None
    assert UNSEEN not in repr([seen, error, error.__cause__])


@pytest.mark.parametrize("payloads", VIOLATIONS.values(), ids=VIOLATIONS)
def test_a_broken_lifecycle_fails_at_once_and_its_text_goes_nowhere(payloads):
    assert_failed_for_good(*read(payloads[:-1]))


@pytest.mark.parametrize("status", ["completed", "incomplete"])
@pytest.mark.parametrize("output", FALSE_ENDINGS.values(), ids=FALSE_ENDINGS)
def test_a_terminal_event_that_contradicts_the_stream_fails_but_is_counted(output, status):
    seen, error = read(ending_in(output, status))

    assert_failed_for_good(seen, error)
    assert seen[-1] == COUNT


def test_nothing_of_a_terminal_event_is_shown_if_a_later_item_of_it_is_false():
    ending = event("completed", response=response([message(said(UNSEEN)), THOUGHT]))

    assert_failed_for_good(*read([WHOLE[0], ending]))


@pytest.mark.parametrize("output", [None, []])
def test_a_terminal_event_with_no_output_cannot_complete_an_open_item(output):
    assert_failed_for_good(*read([*WHOLE[:-2], ending_in(output)[-1]]))


def with_fresh_ids(payloads):
    numbers = itertools.count()
    text = re.sub(r'"(call_)?(msg|fc)_\d+"', lambda _: f'"id_{next(numbers)}"', json.dumps(payloads))
    return json.loads(text)


def at_one_index(payloads):
    return [each | {"output_index": 0} if "output_index" in each else each for each in payloads]


def as_ollama_sends(final_text):
    """The message is never done, the call takes its index, and the ending lists it last."""
    opening = WHOLE[: place_of("output_text.done")]
    calling = [each | {"output_index": 1} for each in WHOLE if each.get("output_index") == 2]
    return [*opening, *calling, ending_in([THOUGHT, CALL, message(said(final_text))])[-1]]


@pytest.mark.parametrize(
    "payloads",
    [
        as_ollama_sends(UNSEEN),
        with_fresh_ids(changed("output_text.done", text=UNSEEN)),
        with_fresh_ids(ending_in([THOUGHT, MESSAGE, call(UNSEEN)])),
        at_one_index(changed("output_item.done", 1, item=message(said(UNSEEN)))),
    ],
)
def test_loose_ids_and_indexes_hide_no_contradiction(payloads):
    assert_failed_for_good(*read(payloads))


def test_calls_at_one_index_stay_apart_even_when_they_interleave():
    _, *events, ending = at_one_index(stream([call("[1]"), call("[2]", id="fc_2")], pieces=list))
    half = len(events) // 2
    interleaved = itertools.chain(*zip(events[:half], events[half:], strict=True))

    assert answer_to([*interleaved, ending]).calls == [("search", "[1]"), ("search", "[2]")]


def test_reasoning_goes_back_under_the_id_that_came_with_its_seal():
    payloads = changed("output_item.added", 0, item=thought(id="rs_provisional"))

    assert answer_to(payloads) == ANSWER


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({"cached_tokens": 4, "cache_write_tokens": 6}, (4, 6)),
        ({"cached_tokens": 9, "cache_write_tokens": 9}, (9, 2)),
        ({"cached_tokens": 99}, (11, 0)),
        ({"cached_tokens": None}, (0, 0)),
        (None, (0, 0)),
    ],
)
def test_cached_tokens_are_counted_as_parts_of_the_input(details, expected):
    seen, _ = read(ending_in(None, usage=USAGE | {"input_tokens_details": details}))

    assert seen[-2] == TokenCount(11, 5, *expected)


HARMLESS = {
    "all events": WHOLE,
    "arguments only whole": without("function_call_arguments.delta"),
    "text only in its item": without("output_text", "content_part"),
    "no events for parts": without("part"),
    "no done events": without(".done"),
    "no output in the terminal event": ending_in(None),
    "an empty output in the terminal event": ending_in([]),
    "a new id in every event": with_fresh_ids(WHOLE),
    "new ids in the terminal event": [*WHOLE[:-1], *with_fresh_ids(WHOLE[-1:])],
    "every item at one index": at_one_index(WHOLE),
    "a call at the index of an open message": as_ollama_sends("Hello"),
    "text after the terminal event": [*WHOLE, WHOLE[place_of("output_text.delta")]],
    "keep-alives": [{}, {"type": "keepalive", "error": 1}, *WHOLE],
}


@pytest.mark.parametrize("payloads", HARMLESS.values(), ids=HARMLESS)
def test_a_stream_that_says_less_but_nothing_false_is_complete(payloads):
    assert answer_to(payloads) == ANSWER


def test_no_stream_that_was_cut_short_finishes():
    assert {answer_to(WHOLE[:length]).finish for length in range(len(WHOLE))} == {None}


def test_a_filter_that_withholds_the_output_shows_as_a_filter():
    ending = ending_in([], "incomplete", incomplete_details={"reason": "content_filter"})

    assert answer_to(ending).finish == "content-filter"


def test_a_completed_event_with_an_incomplete_status_is_a_cut_off():
    payloads = copy.deepcopy(WHOLE)
    payloads[-1]["response"]["status"] = "incomplete"

    assert answer_to(payloads).finish == "length"


def test_encrypted_reasoning_that_comes_only_at_the_end_is_kept():
    seen, _ = read(changed("output_item.done", 0, item=thought("Hm")))

    assert [each for each in seen if isinstance(each, ReasoningEnd)] == [ReasoningEnd({}), ReasoningEnd(SEAL)]


def test_the_halves_of_a_character_match_the_whole_and_a_lone_half_is_no_failure():
    halves = ["\ud83d", "\ude00", "\ud800"]
    seen, error = read(stream([message(said("😀\ud800"))], pieces=lambda _: halves))

    assert ([each.text for each in seen if isinstance(each, TextDelta)], error) == (halves, None)


@pytest.mark.parametrize(
    ("named", "code"),
    [
        ("server_error", "provider_trouble"),
        ("server_is_overloaded", "provider_overloaded"),
        ("rate_limit_exceeded", "rate_limited"),
        ("insufficient_quota", "provider_credit"),
        ("context_length_exceeded", "context_too_long"),
        ("model_not_found", "unknown_model"),
        ("invalid_api_key", "provider_auth"),
        ("invalid_prompt", "provider_error"),
    ],
)
def test_an_error_gets_our_code_and_our_words_in_any_wrapping(named, code):
    error = {"code": named, "message": UNSEEN}
    failed = ending_in([message(said("context length"))], "failed", error=error)
    streams = [[{"type": "error"} | error], [{"type": "error", "error": error}], [{"error": error}], failed]
    results = [read(payloads) for payloads in streams]

    assert [error.code for _, error in results] == [code] * 4
    assert UNSEEN not in repr(results)
    assert results[-1][0][-1] == COUNT


def test_parts_are_bounded_over_all_items(monkeypatch):
    monkeypatch.setattr("providers.openai_responses.output.MOST_INDEXES", 4)
    output = [message(*[said("a")] * 3, id=f"msg_{number}") for number in range(3)]

    assert_failed_for_good(*read(stream(output)))


def test_streamed_text_is_not_kept():
    translator, delta = ResponsesTranslator(), WHOLE[place_of("output_text.delta")] | {"delta": "a" * 10_000}
    for payload in WHOLE[: place_of("output_text.delta")]:
        list(translator.read(json.dumps(payload).encode()))

    tracemalloc.start()
    shown = sum(len(each.text) for _ in range(200) for each in translator.read(json.dumps(delta).encode()))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert kept < shown / 20
