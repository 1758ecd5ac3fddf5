"""A provider's failures, in our own words. Its text is never passed on: it may quote a key or a prompt."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from providers.base import CallRefused, ProviderError
from providers.error_phrases import BAD_TOOL_CALL, IMPLIED, NO_TOOLS, NO_VISION, TOO_LONG, context_tokens

EXPLANATION_BYTES = 64 * 2**10
MESSAGES = {
    "provider_auth": "The provider did not accept the API key. An administrator has to check it.",
    "provider_credit": "The provider's account is out of credit. An administrator has to top it up.",
    "unknown_model": "The provider has no such model. An administrator has to check its name and URL.",
    "context_too_long": "This is too long for the model. Shorten the message, or start a new chat.",
    "rate_limited": "The provider is limiting how fast it is asked. Try again in a moment.",
    "provider_overloaded": "The provider is overloaded. Try again in a moment.",
    "provider_trouble": "The provider had an error of its own. Try again in a moment.",
    "provider_settings": "The provider's address or key is malformed. An administrator has to check them.",
    "provider_redirect": "The provider's address redirects. An administrator has to set the final one.",
    "prompt_filtered": "The provider's content filter blocked this. Reword it, or start a new chat.",
    "unsupported_input": "The model takes no tools. An administrator has to check its abilities.",
    "bad_tool_call": "The model wrote a tool call that the provider could not read. Try again.",
    "no_vision": "The model cannot see images. Choose another model, or send the message without them.",
}
BY_STATUS = {
    401: "provider_auth",
    402: "provider_credit",
    403: "provider_auth",
    404: "unknown_model",
    408: "provider_trouble",
    413: "context_too_long",
    429: "rate_limited",
    **dict.fromkeys([500, 502, 504, 520, 521, 522, 523, 524], "provider_trouble"),
    503: "provider_overloaded",
    529: "provider_overloaded",
}
# Words that say more than the status they come with, and the statuses with which they are believed.
VAGUE = (None, 400, 422, 500)
BY_WORDS = [
    ("bad_tool_call", BAD_TOOL_CALL, VAGUE),  # first, since it quotes the model, which may have said anything
    ("provider_credit", rb"insufficient_quota|credit balance is too low", (*VAGUE, 403, 429)),
    ("no_vision", NO_VISION, (*VAGUE, 404)),
    ("context_too_long", TOO_LONG, VAGUE),
    ("context_too_long", rb"request too large for", (429,)),  # more than a minute's allowance: no wait helps
    ("provider_auth", rb"api key not valid|pass a valid api key|api_key_invalid|invalid_api_key", VAGUE),
    ("unknown_model", rb"model_not_found|not a valid model|invalid model", (*VAGUE, 403)),
    ("prompt_filtered", rb'"content_filter"|content_policy_violation|was flagged', (*VAGUE, 403)),
    ("unsupported_input", NO_TOOLS, (*VAGUE, 404)),
    ("rate_limited", rb"rate_limit", (None,)),
    ("provider_overloaded", rb"overloaded|over.capacity", (None,)),
    ("provider_trouble", rb"server_error|api_error", (None,)),
]
# An error's own code and parameter are repeated only if made of these, so that they cannot hold a secret.
CODE_WORDS = frozenset(
    b"above argument array bad below content decimal empty error exceeded format function image integer "
    b"invalid json length max min missing parameter parameters parse prompt request required schema string "
    b"too large tool type unknown unsupported url value".split()
)
PARAMETERS = re.compile(
    rb"\b(stream_options|include_usage|temperature|reasoning_effort|max_(?:completion_|output_)?tokens"
    rb"|thought_signature|reasoning_content|tool_choice|response_format|stop_sequences|top_[pk]|seed"
    rb"|(?:presence|frequency)_penalty)\b"
)
RETRY_DELAY = re.compile(rb'"retrydelay\\?": ?\\?"([0-9]{1,9}(?:\.[0-9]{1,9})?)s')  # Gemini sends no header
CODE = re.compile(rb'"code": ?"([a-z_]{1,60})"')
PARAM = re.compile(rb'"param": ?"(messages|input|tools|model|stream|reasoning|temperature|stop|text)["\[.]')


class Malformed(ProviderError):
    def __init__(self) -> None:
        super().__init__("bad_response", "The provider sent something that is not a valid reply.")


class Rejected(CallRefused):
    """The provider objects to how it was asked, and its explanation mentions these parameters."""

    parameters: frozenset[str] = frozenset()


def refusal(status: int | None, body: bytes) -> ProviderError:
    """`status` is None for an error that came inside a successful response and named no status."""
    explanation = body[:EXPLANATION_BYTES].lower()
    if code := _recognised(status, explanation):
        # Images are refused before any work is done, even by a server that says so inside a 200.
        error = (CallRefused if code == "no_vision" else ProviderError)(code, MESSAGES[code])
        if code == "context_too_long":
            error.context_tokens = context_tokens(explanation)
        if delay := RETRY_DELAY.search(explanation):
            error.retry_after = float(delay[1])
        return error
    clues = ", ".join(_clues(status, body[:EXPLANATION_BYTES]))
    if status in (400, 422):
        message = f"The provider rejected the request ({clues}). An administrator has to check the model."
    else:
        message = f"The provider reported an error{f' ({clues})' if clues else ''}."
    return ProviderError("provider_error", message)


def refused(status: int, headers: Mapping[str, str], body: bytes) -> CallRefused:
    """For a response that is not a success."""
    error = refusal(status, body)
    tools = {"tools"} if error.code == "unsupported_input" else set()
    if tools or (status in (400, 422) and error.code == "provider_error"):
        rejected = Rejected(error.code, error.message)
        implied = {name for name, words in IMPLIED.items() if re.search(words, body.lower())}
        rejected.parameters = _parameters(body) | tools | implied
        return rejected
    other = CallRefused(error.code, error.message)
    other.context_tokens = error.context_tokens
    wait = retry_after(headers)
    other.retry_after = error.retry_after if wait is None else wait
    return other


def _recognised(status: int | None, body: bytes) -> str | None:
    if status and 300 <= status < 400:
        return "provider_redirect"
    codes = (code for code, words, statuses in BY_WORDS if status in statuses and re.search(words, body))
    return next(codes, BY_STATUS.get(status or 0))


def _clues(status: int | None, body: bytes) -> Iterator[str]:
    if status:
        yield str(status)
    if (code := CODE.search(body)) and CODE_WORDS.issuperset(code[1].split(b"_")):
        yield code[1].decode()
    if param := PARAM.search(body):
        yield f"about {param[1].decode()}"
    elif 0 < len(parameters := _parameters(body)) <= 2:  # more, and it is quoting the whole request
        yield f"about {' or '.join(sorted(parameters))}"


def _parameters(body: bytes) -> frozenset[str]:
    return frozenset(name.decode() for name in PARAMETERS.findall(body))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header may give a number of them, or a date."""
    if re.fullmatch("[0-9]{1,9}", milliseconds := headers.get("Retry-After-Ms", "")):
        return int(milliseconds) / 1000
    value = headers.get("Retry-After", "")
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
            return float(value)
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    return None
