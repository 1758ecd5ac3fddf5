"""The operator's privacy notice, which comes before any other page until it is acknowledged."""

from collections.abc import Callable
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import MiddlewareNotUsed
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.signed_in import user_of

ALWAYS_OPEN = ("privacy-notice", "account_logout", "logo", "link", "closed-accounts")


class NoticeFirst(MiddlewareMixin):
    def __init__(self, get_response: Callable[..., Any]) -> None:
        if not settings.PRIVACY_NOTICE:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        route = request.resolver_match
        if request.path.startswith("/api/") or (route and route.view_name in ALWAYS_OPEN):
            return None
        return redirect_to_login(request.get_full_path(), "privacy-notice") if _is_due(request) else None


def _is_due(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.notice_seen_at is None


@require_http_methods(["GET", "HEAD", "POST"])
def notice(request: HttpRequest) -> HttpResponse:
    if not settings.PRIVACY_NOTICE:
        raise Http404
    if request.method == "POST":
        if _is_due(request):
            User.objects.filter(pk=user_of(request).pk).update(notice_seen_at=timezone.now())
        return redirect(_onward(request))
    return render(
        request, "privacy/notice.html", {"notice": settings.PRIVACY_NOTICE, "due": _is_due(request)}
    )


def _onward(request: HttpRequest) -> str:
    """`redirect` would take anything but a path for the name of a view."""
    wanted: str = get_next_redirect_url(request) or ""
    return wanted if wanted.startswith("/") else "/"
