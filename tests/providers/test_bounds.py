"""A response of any shape costs bounded memory and stack, or is refused."""

import json

import pytest

from providers import decoding
from providers.anthropic.translator import MessagesTranslator
from providers.base import ProviderError
from providers.openai_chat import thoughts, tool_calls
from providers.openai_chat.translator import ChatTranslator
from providers.openai_responses.translator import ResponsesTranslator
from providers.sse import Payloads

TRANSLATORS = [ChatTranslator, MessagesTranslator, ResponsesTranslator]


def error_with(value):
    return f'{{"type": "error", "error": {{"type": "server_error", "more": {value}}}}}'.encode()


def chat_delta(**delta):
    return json.dumps({"choices": [{"delta": delta}]}).encode()


@pytest.mark.parametrize("translator", TRANSLATORS)
def test_an_event_is_read_up_to_the_limit_of_nesting_and_refused_at_any_depth_past_it(translator):
    for depth in [decoding.NESTING, decoding.NESTING + 1, *range(900, 1010, 3)]:
        with pytest.raises(ProviderError) as refusal:
            list(translator().read(error_with("[" * (depth - 2) + "]" * (depth - 2))))
        assert ("levels of nesting" in refusal.value.message) == (depth > decoding.NESTING)


@pytest.mark.parametrize("translator", TRANSLATORS)
def test_an_event_of_too_many_values_is_refused(monkeypatch, translator):
    monkeypatch.setattr(decoding, "MOST_VALUES", 1000)
    with pytest.raises(ProviderError, match="over 1,000 values"):
        list(translator().read(error_with([0] * 1000)))


def test_commas_and_brackets_in_a_text_count_for_nothing(monkeypatch):
    monkeypatch.setattr(decoding, "MOST_VALUES", 1000)
    text = '\\",[{' * 2000

    assert [event.text for event in ChatTranslator().read(chat_delta(content=text))] == [text]


@pytest.mark.parametrize(
    "delta",
    [
        {"reasoning_details": [{}]},
        {"tool_calls": [{"id": "x" * 100}]},
        {"tool_calls": [{"extra_content": {"signature": "x" * 100}}]},
    ],
)
def test_what_is_held_back_has_a_limit_even_if_it_is_no_text(monkeypatch, delta):
    for module in (thoughts, tool_calls):
        monkeypatch.setattr(module, "EVENT_BYTES", 10_000)
    translator = ChatTranslator(has_tools=True)

    with pytest.raises(ProviderError, check=lambda error: error.code == "bad_response"):
        [event for _ in range(200) for event in translator.read(chat_delta(**delta))]


@pytest.mark.parametrize("at", range(6))
def test_a_byte_order_mark_after_a_blank_line_is_skipped_wherever_the_chunk_ends(at):
    data, payloads = b"\n\xef\xbb\xbfdata: 1\n\n", Payloads()

    assert payloads.feed(data[:at]) + payloads.feed(data[at:]) == [b"1"]
