from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.signed_in import user_of
from assistant.metering.reports import statement_of
from conversations.storage.quota import storage_of

RECENT_SIGN_INS = 5


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    context = {
        "sign_ins": user_of(request).sign_ins.order_by("-at")[:RECENT_SIGN_INS],
        "usage": statement_of(user_of(request).pk),
        "storage": storage_of(user_of(request).pk),
        "has_notice": bool(settings.PRIVACY_NOTICE),
        "contact": settings.PRIVACY_STATEMENT["contact"],
    }
    return render(request, "settings/overview.html", context)
