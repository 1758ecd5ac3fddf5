"""Tells a user who read their chats, and who could have got into their account."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts.signed_in import user_of
from conversations.models import Conversation
from privacy.audit import Action
from privacy.models import AuditEntry, Channel

ENTRIES_PER_PAGE = 50
SENTENCES = {
    Action.READ: _("Read something that you wrote."),
    Action.DOWNLOAD: _("Downloaded a copy of all your data."),
    Action.EXPORT: _("Made a copy of all your data."),
    Action.RESET_LINK: _("Made a link that sets a new password for your account."),
    Action.SET_PASSWORD: _("Set a new password for your account."),
    Action.SET_ADDRESS: _("Changed the e-mail address of your account."),
    Action.TWO_FACTOR_OFF: _("Turned off your two-factor codes."),
}


@require_safe
@login_required
def readers(request: HttpRequest) -> HttpResponse:
    user = user_of(request).pk
    only_built = Q(action=Action.EXPORT, channel=Channel.ADMIN)  # nobody has seen it until it is downloaded
    entries = AuditEntry.objects.filter(subject=user, action__in=SENTENCES).exclude(
        Q(actor=user) | only_built
    )
    latest_first = entries.select_related("actor").order_by("-at", "pk")
    page = Paginator(latest_first, ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    ids = {entry.detail["conversation"] for entry in page if "conversation" in entry.detail}
    theirs = Conversation.objects.filter(pk__in=ids, members__user=user).select_related("title_author")
    conversations = {str(conversation.pk): conversation for conversation in theirs}
    lines = [_line(entry, user, conversations.get(entry.detail.get("conversation"))) for entry in page]
    context = {"page": page, "lines": lines, "policy": settings.STAFF_READING}
    return render(request, "settings/readers.html", context)


def _line(entry: AuditEntry, user: UUID, conversation: Conversation | None) -> dict[str, Any]:
    return {
        "entry": entry,
        "sentence": SENTENCES[Action(entry.action)],
        "conversation": conversation,
        "title": conversation.title_for(user) if conversation else "",
    }
