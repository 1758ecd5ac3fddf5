import json
import re
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from conversations.models import Conversation
from privacy.admin.access import actor_of, requires
from privacy.admin.layout import page
from privacy.content import reading


@requires("privacy.read_content")
@require_GET
def read(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk, removal=None)
    if not re.fullmatch("[0-9]{1,9}", after := request.GET.get("after", "0")):
        raise BadRequest
    heading, said = reading.read_conversation(actor_of(request), conversation, int(after))
    context = {
        "conversation": conversation,
        "heading": heading,
        "said": list(map(_shown, said)),
        "more_after": said[-1]["position"] if len(said) == reading.MESSAGES_PER_PAGE else None,
    }
    return page(request, "read", _("Read messages"), **context)


def _shown(message: dict[str, Any]) -> dict[str, Any]:
    parts = [(part["type"], _text(part)) for part in message["parts"] if part["type"] != "step-start"]
    return message | {"parts": parts, "created_at": parse_datetime(message["created_at"])}


def _text(part: dict[str, Any]) -> str:
    return str(part["text"]) if "text" in part else json.dumps(part, ensure_ascii=False)
