"""Which request bodies the server takes in. It decides from the headers, before any of one is stored."""

import shutil
import tempfile

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpResponse, parse_cookie

from accounts import credentials
from accounts.sessions import SessionStore
from chatproject.errors import error_response
from plumbing import database
from plumbing.errors import DiskFull, Unavailable
from streams import limits

# Ample for a sign-in. Only someone who is signed in can send more.
ANONYMOUS_BYTES = 256 * 2**10


class Allowance:
    """How much one request may send. Its `length` is None if it comes in chunks."""

    def __init__(self, path: str, length: int | None) -> None:
        self._path, self._length, self._received = path, length, 0
        self._limit: int = settings.BODY_LIMITS.get(path, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        self.needs_review = length is None or ANONYMOUS_BYTES < length <= self._limit
        # What stops it from sending more than anyone may. It stands until a review has lifted it.
        self._objection = _anonymous() if self.needs_review else None

    async def review(self, authorization: str, cookies: str) -> None:
        self._objection = await _objection(authorization, cookies, self._length or 0)

    def refusal(self) -> HttpResponse | None:
        """Of the length that it has announced."""
        return self._refusal_of(self._length or 0)

    def count(self, data: bytes) -> HttpResponse | None:
        """Returns the refusal, if this piece is one too many."""
        self._received += len(data)
        return self._refusal_of(self._received)

    def _refusal_of(self, size: int) -> HttpResponse | None:
        if size > self._limit:
            return self._too_large()
        return self._objection if size > ANONYMOUS_BYTES else None

    def _too_large(self) -> HttpResponse:
        is_file = self._path in settings.BODY_LIMITS
        what = "This file is too large: the limit is" if is_file else "A request can be at most"
        return error_response(413, "too_large", f"{what} {self._limit // limits.MIB} MiB.")


def disk_full() -> HttpResponse:
    return _unavailable(DiskFull())


def _anonymous() -> HttpResponse:
    return error_response(401, "not_authenticated", "Sign in, or give a valid token, to send this much.")


def _unavailable(reason: Unavailable) -> HttpResponse:
    return error_response(503, **reason.as_json())


async def _objection(authorization: str, cookies: str, length: int) -> HttpResponse | None:
    """To a body of more than `ANONYMOUS_BYTES`. The view still does its own checks."""
    try:
        if not await database.reads.run(_is_signed_in, authorization, cookies):
            return _anonymous()
    except Unavailable as outage:
        return _unavailable(outage)
    if shutil.disk_usage(tempfile.gettempdir()).free < length + database.DISK_RESERVE_BYTES:
        return disk_full()
    return None


def _is_signed_in(authorization: str, cookies: str) -> bool:
    if credentials.is_bearer(authorization):
        return credentials.from_header(authorization) is not None
    return SESSION_KEY in SessionStore(parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME))
