import json
import random

import anthropic
import pytest

from providers.anthropic.translator import MOST_OPEN_BLOCKS, MessagesTranslator
from tests.harness.quick import seeds
from tests.providers.anthropic_streams import (
    delta,
    message,
    random_content,
    random_stream,
    stream,
    text,
    thinking,
)
from tests.providers.typed_streams import UNSEEN, Answer, assemble, cut, sdk_options, translate, wire

FINISHES = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool-calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content-filter",
    "pause_turn": "other",
}
WHOLE = START, OPEN, SAY, CLOSE, REASON, STOP = stream([text("Hello")])


def read(payloads, prefill=""):
    return translate(MessagesTranslator(prefill), [wire(payloads)])


def answer_to(payloads, prefill=""):
    seen, error = read(payloads, prefill)
    assert error is None
    return assemble(seen)


def as_the_sdk_reads(chunks):
    client = anthropic.Anthropic(**sdk_options(chunks))
    with client.messages.stream(model="m", max_tokens=9, messages=[]) as events:
        final = events.get_final_message()
    usage, answer = final.usage, Answer(finish=FINISHES[final.stop_reason])
    cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    answer.tokens = (usage.input_tokens + cached, usage.output_tokens)
    for block in final.content:
        if block.type == "text":
            answer.text += block.text
            cited = block.citations or ()
            answer.citations += [
                (c.title, c.url) if hasattr(c, "url") else (c.document_title, None) for c in cited
            ]
        elif block.type == "thinking":
            answer.thoughts.append((block.thinking, {"anthropic": {"signature": block.signature}}))
        elif block.type == "redacted_thinking":
            answer.thoughts.append(("", {"anthropic": {"redactedData": block.data}}))
        elif block.type == "tool_use":
            answer.calls.append((block.name, json.dumps(block.input)))
    return answer


@pytest.mark.parametrize("seed", seeds(60))
def test_a_random_message_reads_as_in_anthropics_sdk_however_it_is_cut_and_as_plain_json(seed):
    dice = random.Random(seed)
    content, reason = random_content(dice), dice.choice(list(FINISHES))
    chunks = cut(wire(random_stream(content, reason, dice), escaped=seed % 2), dice, most=200)
    plain = cut(json.dumps(message(content, reason)).encode(), dice)

    expected = as_the_sdk_reads(chunks)

    assert assemble(translate(MessagesTranslator(), chunks)[0]) == expected
    assert assemble(translate(MessagesTranslator(), plain)[0]) == expected


def test_a_later_count_replaces_only_the_figures_that_it_has():
    payloads = [*WHOLE[:4], REASON | {"usage": {"input_tokens": 9, "output_tokens": 6}}, STOP]

    assert answer_to(payloads).tokens == as_the_sdk_reads([wire(payloads)]).tokens == (439, 6)


LATE = delta(0, "text", text=UNSEEN)
VIOLATIONS = {
    "text after its stop": [START, OPEN, SAY, CLOSE, LATE, REASON, STOP],
    "text after the stop reason": [START, OPEN, SAY, REASON, LATE, CLOSE, STOP],
    "text for no block": [START, LATE, REASON, STOP],
    "thinking in a text": [START, OPEN, delta(0, "thinking", thinking=UNSEEN), CLOSE, REASON, STOP],
    "block started twice": [START, OPEN, CLOSE, OPEN | {"content_block": text(UNSEEN)}, CLOSE, REASON, STOP],
    "block stopped twice": [START, OPEN, CLOSE, CLOSE, REASON, STOP],
    "block never stopped": [START, OPEN, SAY, REASON, STOP],
    "call with no name": [START, OPEN | {"content_block": {"type": "tool_use"}}, CLOSE, REASON, STOP],
    "no start": [OPEN, LATE, CLOSE, REASON, STOP],
    "only an ending": [REASON, STOP],
    "second start": [START, START | {"message": message([text(UNSEEN)])}, REASON, STOP],
    "no stop reason": [START, OPEN, SAY, CLOSE, STOP],
    "negative index": [START, OPEN, LATE | {"index": -1}],
    "huge index": [START, OPEN | {"index": 10**30}],
    "skipped index": [START, OPEN | {"index": 1}],
    "too many open blocks": [START, *(OPEN | {"index": index} for index in range(MOST_OPEN_BLOCKS + 1))],
    "text that is no text": [START, OPEN, delta(0, "text", text=[UNSEEN])],
    "negative count": [START, REASON | {"usage": {"output_tokens": -1}}, STOP],
}


@pytest.mark.parametrize("payloads", VIOLATIONS.values(), ids=VIOLATIONS)
def test_a_broken_lifecycle_fails_for_good_and_its_text_goes_nowhere(payloads):
    seen, error = read(payloads)

    assert (error.code, error.is_transient, assemble(seen).finish) == ("bad_response", False, None)
    assert UNSEEN not in repr([seen, error, error.__cause__])


def test_an_ending_that_fails_is_still_counted():
    assert assemble(read(VIOLATIONS["block never stopped"])[0]).tokens == (437, 5)


def test_no_stream_that_was_cut_short_finishes():
    assert {answer_to(WHOLE[:length]).finish for length in range(len(WHOLE))} == {None}


@pytest.mark.parametrize("reason", ["max_tokens", "refusal"])
def test_a_limit_or_a_refusal_may_leave_a_block_open(reason):
    assert answer_to([START, OPEN, SAY, *stream([], reason)[1:]]).finish == FINISHES[reason]


def test_unknown_deltas_and_whatever_follows_the_stop_are_ignored():
    assert answer_to([*WHOLE[:3], delta(0, "novel", text=UNSEEN), *WHOLE[3:], LATE]) == answer_to(WHOLE)


def test_an_unsigned_thought_has_nothing_to_send_back():
    assert answer_to(stream([thinking("Hm", "")])).thoughts == [("Hm", {})]


def test_a_lone_surrogate_is_no_failure():
    assert answer_to(stream([text("a\ud83d")])) == Answer("a\ud83d", tokens=(437, 5), finish="stop")


@pytest.mark.parametrize(
    ("prefill", "continued", "shown"),
    [
        ("One ", " two ", "two "),
        ("One\n\n", "\n\n\nTwo", "\nTwo"),
        ("One ", "\nTwo", "\nTwo"),
        ("One", " a", " a"),
    ],
)
def test_white_space_that_ended_a_prefill_is_not_said_twice(prefill, continued, shown):
    assert answer_to(stream([text(continued)], pieces=list), prefill).text == shown


@pytest.mark.parametrize(
    ("kind", "words", "code"),
    [
        ("overloaded_error", "", "provider_overloaded"),
        ("api_error", "", "provider_trouble"),
        ("timeout_error", "", "provider_trouble"),
        ("rate_limit_error", "", "rate_limited"),
        ("authentication_error", "", "provider_auth"),
        ("billing_error", "", "provider_credit"),
        ("not_found_error", "", "unknown_model"),
        ("invalid_request_error", "prompt is too long", "context_too_long"),
        ("invalid_request_error", "", "provider_error"),
    ],
)
@pytest.mark.parametrize("wrapping", [{"type": "error"}, {}])
def test_an_error_in_the_stream_gets_our_code_and_our_words(wrapping, kind, words, code):
    seen, error = read([*WHOLE[:3], wrapping | {"error": {"type": kind, "message": f"{words} {UNSEEN}"}}])

    assert (assemble(seen).text, error.code) == ("Hello", code)
    assert UNSEEN not in repr(error)
