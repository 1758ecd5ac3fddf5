from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def address_of(request: HttpRequest, page: str) -> str:
    """Without a public URL the server answers only to this machine's own names, and sends no e-mail."""
    path = reverse(page)
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def secret_link(request: HttpRequest, page: str, key: str) -> str:
    """The key goes in the query, which logs leave out."""
    return f"{address_of(request, page)}?{urlencode({'key': key})}"


def hours() -> int:
    """How long a signed link works."""
    return int(settings.PASSWORD_RESET_TIMEOUT // 3600)
