"""Says whose a WebSocket is."""

from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.middleware import BaseMiddleware
from django.conf import settings
from django.contrib.auth import get_user
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from accounts import credentials
from accounts.credentials import Credential
from accounts.models import User
from accounts.sessions import SessionStore


class CredentialMiddleware(BaseMiddleware):
    """Puts a `credential` in the scope, or None."""

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            # Not on the one shared thread, where a slow database would make handshakes queue.
            credential = await database_sync_to_async(_identify, thread_sensitive=False)(headers)
        except (OperationalError, InterfaceError):
            credential = None  # the client tries again, and its next request says why
        await self.inner(scope | {"credential": credential}, receive, send)


def _identify(headers: dict[str, str]) -> Credential | None:
    if credentials.is_bearer(authorization := headers.get("authorization", "")):
        found = credentials.from_header(authorization)
        return found[1] if found else None
    if not _is_our_origin(headers.get("origin", ""), headers.get("host", "")):
        return None
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME))
    user = get_user(request)
    return Credential.of_session(user, request.session.session_key) if isinstance(user, User) else None


def _is_our_origin(origin: str, host: str) -> bool:
    """A browser sends our cookie for any page, even one on another port of this host."""
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    try:
        same_host = urlsplit(origin).netloc == host
    except ValueError:
        return False
    return same_host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
