"""A provider's failures, in our own words. Its text is never passed on: it may quote a key or a prompt."""

import contextlib
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from assistant.providers.base import ProviderError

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
}
BY_STATUS = {
    401: "provider_auth",
    402: "provider_credit",
    403: "provider_auth",
    404: "unknown_model",
    413: "context_too_long",
    429: "rate_limited",
    500: "provider_trouble",
    502: "provider_trouble",
    504: "provider_trouble",
    503: "provider_overloaded",
    529: "provider_overloaded",
}
BY_WORDS = {
    "context_too_long": re.compile(rb"context[ _](length|size|window)|prompt is too long", re.IGNORECASE),
    "provider_credit": re.compile(rb"insufficient_quota"),
    "unknown_model": re.compile(rb"model_not_found"),
}


class Malformed(ProviderError):
    def __init__(self) -> None:
        super().__init__("bad_response", "The provider sent something that is not a valid reply.")


def refusal(status: int | None, body: bytes) -> ProviderError:
    """`status` is None for an error that came inside a successful response and named no status."""
    code = next((code for code, words in BY_WORDS.items() if words.search(body)), BY_STATUS.get(status or 0))
    if status and 300 <= status < 400:
        code = "provider_redirect"
    if code:
        return ProviderError(code, MESSAGES[code])
    return ProviderError(
        "provider_error", f"The provider reported an error{f' ({status})' if status else ''}."
    )


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header may give a number of them, or a date."""
    value = headers.get("Retry-After", "")
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
            return float(value)
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    return None
