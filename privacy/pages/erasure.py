from datetime import timedelta

import structlog
from django.contrib import messages
from django.contrib.auth import logout
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.reauthentication import after_signing_in_again
from accounts.signed_in import user_of
from conversations.withdrawal import handovers
from privacy.audit import Actor
from privacy.auditing.refusals import record_refusal
from privacy.erasure.account import check_erasable, erase_users, open_requests
from privacy.erasure.receipt import steps_of
from privacy.erasure.rows import preview
from privacy.errors import PrivacyError
from privacy.models import Channel, Erasure
from privacy.pages.confirmation import TypedConfirmation, itemise

logger = structlog.get_logger(__name__)

# A receipt's address is signed, since other members know the id that it is filed under.
RECEIPT_SALT = "privacy.receipt"
RECEIPT_SHOWN_FOR = timedelta(days=30)


@after_signing_in_again("settings-delete")
def delete_account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = TypedConfirmation(request, user.username)
    try:
        check_erasable(user, Channel.SETTINGS)
    except PrivacyError as reason:
        record_refusal(Actor(Channel.SETTINGS, user), user)
        return render(request, "settings/delete.html", {"refusal": reason})
    if form.is_valid():
        return _erase(request, user)
    context = {
        "form": form,
        "lines": itemise(preview(user.pk)),
        "handovers": [(heir.conversation.title_for(user.pk), heir.user) for heir in handovers(user.pk)],
        "open_requests": open_requests(user),
    }
    return render(request, "settings/delete.html", context)


def _erase(request: HttpRequest, user: User) -> HttpResponse:
    try:
        erase_users([user.pk], Actor(Channel.SETTINGS, user), wait=False)
    except PrivacyError as reason:
        if not Erasure.objects.filter(pk=user.pk, finished_at=None).exists():  # else a worker finishes it
            logger.error("erasure_not_started", reason=str(reason))  # it can name the server's files
            messages.error(request, _("Your account could not be deleted. Please tell an administrator."))
            return redirect("settings-delete")
    logout(request)
    return redirect("settings-receipt", signing.dumps(str(user.pk), salt=RECEIPT_SALT))


@require_safe
def receipt(request: HttpRequest, key: str) -> HttpResponse:
    try:
        user = signing.loads(key, salt=RECEIPT_SALT, max_age=RECEIPT_SHOWN_FOR)
    except signing.BadSignature:
        raise Http404 from None
    erasure = get_object_or_404(Erasure, pk=user)
    context = {"erasure": erasure, "steps": steps_of(erasure), "lines": itemise(erasure.counts)}
    return render(request, "settings/receipt.html", context)
