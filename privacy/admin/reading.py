from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from conversations.models import Conversation
from conversations.readable.messages import render_parts, status_note
from privacy.admin.access import requires
from privacy.admin.layout import page
from privacy.admin.permits import permit_or_page, refusal
from privacy.content import reading
from privacy.content.permits import Scope


class Place(forms.Form):
    after = forms.IntegerField(min_value=0, max_value=10**9, required=False)
    case = forms.UUIDField(required=False)


@requires("privacy.read_content")
def read(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk, removal=None)
    if not (place := Place(request.GET)).is_valid():
        raise BadRequest
    case = place.cleaned_data["case"]
    way_back: dict[str, Any] = {"conversation": None if conversation.temporary else conversation}
    permit = permit_or_page(request, Scope(case=case) if case else Scope(conversation=pk), **way_back)
    if isinstance(permit, HttpResponse):
        return permit
    if not reading.covers(permit, pk):
        return refusal(request, _("The case has not found this conversation. Search again."), **way_back)
    heading, said = reading.read_conversation(permit, conversation, place.cleaned_data["after"] or 0)
    context = {
        "permit": permit,
        "heading": heading,
        "said": list(map(_shown, said)),
        "more_after": said[-1]["position"] if len(said) == reading.MESSAGES_PER_PAGE else None,
    }
    return page(request, "read", _("Read messages"), **way_back, **context)


def _shown(message: dict[str, Any]) -> dict[str, Any]:
    return message | {
        "html": render_parts(message["parts"], message["role"]),
        "note": status_note(message["status"]),
        "created_at": parse_datetime(message["created_at"]),
    }
