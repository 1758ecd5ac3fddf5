import structlog
from allauth.core.exceptions import ImmediateHttpResponse
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.sso.config import configured

logger = structlog.get_logger(__name__)


def refusal(request: HttpRequest, reason: str) -> ImmediateHttpResponse:
    return ImmediateHttpResponse(render(request, "accounts/sso_refused.html", {"reason": reason}, status=403))


def failure(request: HttpRequest, error: BaseException | None) -> HttpResponse:
    """Logs only the error's type, since its text may quote a token."""
    if error:
        logger.error("sso_failed", error=type(error.__cause__ or error).__name__)
        reason = _("%(provider)s gave no valid answer. Try again, or tell an administrator.")
    else:
        reason = _("Signing in with %(provider)s was canceled, refused or took too long. Try again.")
    context = {"reason": reason % {"provider": configured().name}}
    return render(request, "accounts/sso_refused.html", context, status=502 if error else 400)
