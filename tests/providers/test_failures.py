import json

import pytest

from providers.base import CallRefused
from providers.failures import Rejected, refusal, refused, retry_after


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


def body_with(message):
    return json.dumps({"error": {"message": message}}).encode()


NO_VISION = {
    "llama.cpp": (500, "image input is not supported - hint: you may need to provide the mmproj"),
    "Ollama": (500, "this model is missing data required for image input"),
    "Ollama's cloud": (400, "this model does not support image input (ref: 1)"),
    "vLLM": (400, "tiny is not a multimodal model"),
    "vLLM, with images turned off": (400, "At most 0 image(s) may be provided in one prompt."),
    "OpenRouter": (404, "No endpoints found that support image input"),
    "OpenAI": (400, "Invalid content type. image_url is only supported by certain models."),
    "Groq": (400, "messages[1].content must be a string"),
    "DeepSeek": (400, "messages[3]: unknown variant `image_url`, expected `text` at line 1"),
    "Mistral": (400, "Image input is not enabled for this model"),
    "xAI": (400, "Image inputs are not supported by this model."),
    "LM Studio": (400, "Model does not support images."),
    "Bedrock": (400, "This model doesn't support the image content block that you provided."),
}


@pytest.mark.parametrize(("status", "message"), NO_VISION.values(), ids=NO_VISION)
def test_a_refusal_of_images_is_told_from_one_of_tools(status, message):
    in_the_status, in_a_stream = refused(status, {}, body_with(message)), refusal(None, body_with(message))

    assert (type(in_the_status), in_the_status.code) == (CallRefused, "no_vision")
    assert (type(in_a_stream), in_a_stream.code) == (CallRefused, "no_vision")


@pytest.mark.parametrize(
    "message",
    ["You uploaded an unsupported image.", "We do not support image format bmp", "At most 10 image(s)"],
)
def test_an_objection_to_one_image_does_not_mean_that_the_model_is_blind(message):
    assert refused(400, {}, body_with(message)).code == "provider_error"


def test_a_refusal_of_tools_names_them_as_what_to_leave_out():
    error = refused(404, {}, body_with("No endpoints found that support tool use."))

    assert (type(error), error.parameters) == (Rejected, {"tools"})


TOO_LONG = {
    "OpenAI": (400, "maximum context length is 8192 tokens. However, you requested 9000 tokens", 8192),
    "OpenAI's newer": (400, "context_length_exceeded: over the configured limit of 272,000 tokens", 272000),
    "OpenAI's allowance": (429, "Request too large for x on (TPM): Limit 30000, Requested 40000.", 30000),
    "Anthropic": (400, "prompt is too long: 213462 tokens > 200000 maximum", 200000),
    "Anthropic's sum": (400, "`max_tokens` exceed context limit: 190000 + 32000 > 200000", 200000),
    "Gemini": (400, "count (1200000) exceeds the maximum number of tokens allowed (1048575).", 1048575),
    "llama.cpp": (400, "request (5000 tokens) exceeds the available context size (4096 tokens)", 4096),
    "vLLM": (400, "The prompt (length 5000) is longer than the maximum model length of 4096.", 4096),
    "Mistral": (400, "contains 40000 tokens, too large for model with 32768 maximum context length", 32768),
    "xAI": (400, "maximum prompt length is 131072 but the request contains 537812 tokens", 131072),
    "Bedrock": (400, "Input is too long for requested model.", None),
    "Bedrock's other": (400, "Too many input tokens. Max input tokens: 8192, request count: 9279", 8192),
    "Moonshot": (400, "Your request exceeded model token limit: 262144 (requested: 300000)", 262144),
    "Alibaba": (400, "Range of input length should be [1, 129024]", 129024),
    "Z.ai": (400, "Prompt exceeds max length", None),
    "TGI": (422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens", 4096),
    "TGI's other": (422, "`inputs` must have less than 1024 tokens. Given: 2000", 1024),
    "Groq": (400, "Please reduce the length of the messages or completion.", None),
    "Copilot": (400, "prompt token count of 70000 exceeds the limit of 64000", 64000),
    "an impossible size": (400, f"maximum context length is {'9' * 5000}", None),
}


@pytest.mark.parametrize(("status", "message", "tokens"), TOO_LONG.values(), ids=TOO_LONG)
def test_a_prompt_that_is_too_long_is_recognised_with_the_limit(status, message, tokens):
    error = refused(status, {}, body_with(message))

    assert (error.code, error.context_tokens) == ("context_too_long", tokens)


def test_the_limit_is_read_from_llama_cpps_own_field():
    body = b'{"error":{"type":"exceed_context_size_error","n_prompt_tokens":5000,"n_ctx":2048}}'

    assert refusal(None, body).context_tokens == 2048


def test_a_tool_call_that_groq_cannot_read_is_tried_again_whatever_the_model_wrote_in_it():
    error = {"code": "tool_use_failed", "failed_generation": "<function=search>What is a context window?"}

    failure = refused(400, {}, json.dumps({"error": error}).encode())

    assert (failure.code, failure.is_transient) == ("bad_tool_call", True)


@pytest.mark.parametrize(
    ("delay", "headers", "seconds"),
    [("34s", {}, 34), ("1.5s", {}, 1.5), ("34s", {"Retry-After": "0"}, 0), ("soon", {}, None)],
)
def test_the_wait_is_read_from_geminis_body_where_no_header_gives_it(delay, headers, seconds):
    body = json.dumps([{"error": {"code": 429, "details": [{"retryDelay": delay}]}}], indent=2).encode()

    assert refused(429, headers, body).retry_after == seconds
