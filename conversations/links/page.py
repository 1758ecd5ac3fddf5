import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from conversations.links import reading

HEADERS = {"X-Robots-Tag": "noindex, nofollow", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}


@require_safe
def page(request: HttpRequest, token: str) -> HttpResponse:
    response = _render(request, token)
    for name, value in HEADERS.items():
        response[name] = value
    return response


def _render(request: HttpRequest, token: str) -> HttpResponse:
    """Does not say why a link is closed, which would tell a stranger about its creator."""
    link = reading.open_link(token)
    if link is None:
        return render(request, "links/closed.html", status=404)
    wanted = request.GET.get("from", "")
    start = int(wanted) if re.fullmatch("[0-9]{1,9}", wanted) else 0
    return render(request, "links/page.html", {"start": start, "excerpt": reading.read(link, start)})
