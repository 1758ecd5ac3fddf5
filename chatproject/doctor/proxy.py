"""The proxy in front, tried as a browser would meet it."""

import contextlib
import http.client
import ssl
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse

from chatproject.doctor.findings import Finding, Fine, Note, Problem

SECONDS = 5
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def check_proxy() -> Iterator[Finding]:
    proxies = settings.ALLAUTH_TRUSTED_PROXY_COUNT
    if not settings.PUBLIC_URL:
        advice = "Only localhost is served: set STEADYCHAT_PUBLIC_URL to the address that people open."
        yield Problem(advice) if proxies else Note(advice)
        return
    if settings.PUBLIC_URL.startswith("http:"):
        yield Note("Passwords travel unencrypted: add TLS, and begin STEADYCHAT_PUBLIC_URL with https://.")
    elif not proxies:
        yield Problem("Everyone shares one limit on failed sign-ins: set STEADYCHAT_PROXIES, usually to 1.")
    try:
        yield _visit(settings.PUBLIC_URL)
    except ssl.SSLCertVerificationError as error:
        yield Problem(f"The certificate is not trusted ({error.verify_message}): renew or replace it.")
    except (OSError, http.client.HTTPException):
        yield Problem(
            f"{settings.PUBLIC_URL} does not answer: start the proxy, or fix STEADYCHAT_PUBLIC_URL."
        )


def _visit(url: str) -> Finding:
    page = _get(url, reverse("account_login"), {})
    if page.status >= 400:
        return Problem(f"{url} answers {page.status}: start `steadychat serve`, and point the proxy at it.")
    if url.startswith("https:") and not page.getheader("Strict-Transport-Security"):
        return Problem("Requests do not arrive as secure: have the proxy set X-Forwarded-Proto.")
    if _get(url, "/ws/", UPGRADE).status not in (101, 403):  # a socket without credentials is forbidden
        return Problem("WebSockets do not arrive: have the proxy pass on Upgrade and Connection.")
    return Fine(f"{url} passes on pages and WebSockets.")


def _get(url: str, path: str, headers: dict[str, str]) -> http.client.HTTPResponse:
    kind = http.client.HTTPSConnection if url.startswith("https:") else http.client.HTTPConnection
    with contextlib.closing(kind(urlsplit(url).netloc, timeout=SECONDS)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()
