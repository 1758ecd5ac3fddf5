from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.models import User
from assistant import catalog
from assistant.catalog.serializers import ModelSerializer
from assistant.pages.translations import catalogue_for
from conversations.attachments.limits import FILE_BYTES, FILES_PER_MESSAGE
from conversations.models import MESSAGE_BYTES


@require_safe
@never_cache
@login_required
@ensure_csrf_cookie
def chat(request: HttpRequest, conversation: UUID | None = None) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    if conversation and not user.memberships.filter(conversation=conversation).exists():
        raise Http404
    boot = {
        "user": {"id": user.pk, "username": user.username, "is_staff": user.is_staff},
        "models": ModelSerializer(catalog.models_and_assistants_for(user.pk), many=True).data,
        "site_name": settings.SITE_NAME,
        "catalogue": catalogue_for(get_language()),
        "limits": {
            "message_bytes": MESSAGE_BYTES,
            "file_bytes": FILE_BYTES,
            "files_per_message": FILES_PER_MESSAGE,
        },
    }
    return render(request, "chat.html", {"boot": boot})
