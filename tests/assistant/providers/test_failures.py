import json

import pytest

from assistant.providers.failures import refusal, retry_after


@pytest.mark.parametrize(
    ("status", "words", "code"),
    [
        (400, "No.", "provider_error"),
        (400, "This model's maximum context length is 8192", "context_too_long"),
        (400, "The input token count exceeds the maximum number of tokens allowed", "context_too_long"),
        (400, "API key not valid", "provider_auth"),
        (400, "x is not a valid model ID", "unknown_model"),
        (400, '{"code": "content_filter"}', "prompt_filtered"),
        (400, "x does not support tools", "unsupported_input"),
        (400, "Your credit balance is too low", "provider_credit"),
        (401, "No.", "provider_auth"),
        (403, "Your input was flagged", "prompt_filtered"),
        (404, "No.", "unknown_model"),
        (429, "Reduce the context length or wait", "rate_limited"),
        (429, "Request too large for x", "context_too_long"),
        (429, "insufficient_quota", "provider_credit"),
        (500, "No.", "provider_trouble"),
        (503, "No.", "provider_overloaded"),
        (None, "overloaded_error", "provider_overloaded"),
        (None, "rate_limit_exceeded", "rate_limited"),
    ],
)
def test_a_refusal_gets_a_code_and_none_of_its_text(status, words, code):
    error = refusal(status, f"{words} the-provider-key".encode())

    assert error.code == code
    assert "the-provider-key" not in error.message


@pytest.mark.parametrize(
    ("error", "clues"),
    [
        (
            {"code": "unsupported_value", "param": "temperature"},
            "(400, unsupported_value, about temperature)",
        ),
        ({"code": "invalid_type", "param": "messages[1].secret"}, "(400, invalid_type, about messages)"),
        ({"message": "Unrecognised: reasoning_effort"}, "(400, about reasoning_effort)"),
        ({"code": "my_secret_key", "param": "my_secret_key"}, "(400)"),
    ],
)
def test_an_unknown_rejection_is_described_only_in_words_that_we_know(error, clues):
    assert clues in refusal(400, json.dumps({"error": error}).encode()).message


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "1", "Retry-After-Ms": "250"}, 0.25),
        ({"Retry-After": "Sat, 01 Jan 2000 00:00:00 GMT"}, 0),
        ({"Retry-After": "-1"}, None),
        ({}, None),
    ],
)
def test_the_wait_is_read_in_each_form(headers, seconds):
    assert retry_after(headers) == seconds
