"""How both channels ask for an export, show its progress and hand it over."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from conversations.attachments.serving import file_response
from plumbing.database import release_connection
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from privacy.export.queue import request_export
from privacy.models import Export

REFRESH_SECONDS = 2


def exports_of(user: UUID, actor: Actor) -> QuerySet[Export]:
    """Each channel sees only its own."""
    return Export.objects.filter(user=user, channel=actor.channel, expires_at__gt=timezone.now()).order_by(
        "-created_at"
    )


def ask(request: HttpRequest, user: UUID, actor: Actor) -> HttpResponse:
    try:
        request_export(user, actor)
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(request.path)


def progress(user: UUID, actor: Actor) -> dict[str, object]:
    """The context of a page that lists exports. It reloads itself while one is under way."""
    exports = list(exports_of(user, actor))
    under_way = any(export.status == Export.Status.PENDING for export in exports)
    return {"exports": exports, "under_way": under_way, "refresh_seconds": REFRESH_SECONDS}


def download(user: UUID, actor: Actor, pk: UUID) -> StreamingHttpResponse:
    export = get_object_or_404(exports_of(user, actor), pk=pk, status=Export.Status.READY)
    disposition = f'attachment; filename="personal-data-{export.created_at:%Y-%m-%d}.zip"'
    try:
        response = file_response(export.file, "application/zip", {"Content-Disposition": disposition})
    except FileNotFoundError:
        raise Http404 from None
    actor.record(Action.DOWNLOAD, user, export=str(pk))
    release_connection()
    return response
