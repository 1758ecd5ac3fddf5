"""Which request bodies the server takes in. It decides from the headers, before any of one is stored."""

import shutil
import tempfile

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpResponse, parse_cookie

from accounts import credentials
from accounts.sessions import SessionStore
from chatproject.errors import error_response
from streams import database, limits
from streams.errors import DiskFull, Unavailable

# Ample for a sign-in. Only someone who is signed in can send more.
ANONYMOUS_BYTES = 256 * 2**10


def limit_of(path: str) -> int:
    limit: int = settings.BODY_LIMITS.get(path, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return limit


def too_large(path: str) -> HttpResponse:
    what = (
        "This file is too large: the limit is" if path in settings.BODY_LIMITS else "A request can be at most"
    )
    return error_response(413, "too_large", f"{what} {limit_of(path) // limits.MIB} MiB.")


def anonymous() -> HttpResponse:
    return error_response(401, "not_authenticated", "Sign in, or give a valid token, to send this much.")


def unavailable(reason: Unavailable) -> HttpResponse:
    return error_response(503, **reason.as_json())


async def objection(authorization: str, cookies: str, length: int) -> HttpResponse | None:
    """To a body of more than `ANONYMOUS_BYTES`. The view still does its own checks."""
    try:
        if not await database.reads.run(_is_signed_in, authorization, cookies):
            return anonymous()
    except Unavailable as outage:
        return unavailable(outage)
    if shutil.disk_usage(tempfile.gettempdir()).free < length + database.DISK_RESERVE_BYTES:
        return unavailable(DiskFull())
    return None


def _is_signed_in(authorization: str, cookies: str) -> bool:
    if credentials.is_bearer(authorization):
        return credentials.from_header(authorization) is not None
    return SESSION_KEY in SessionStore(parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME))
