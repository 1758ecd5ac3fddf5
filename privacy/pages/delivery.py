"""How both doors ask for an export, show its progress and hand it over."""

import asyncio
from collections.abc import AsyncIterator
from uuid import UUID

from django.contrib import messages
from django.db import connection
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from privacy.export.queue import request_export
from privacy.models import Export

CHUNK_BYTES = 2**18
REFRESH_SECONDS = 2


def exports_of(user: UUID, actor: Actor) -> QuerySet[Export]:
    """Each door sees only its own."""
    return Export.objects.filter(user=user, door=actor.door, expires_at__gt=timezone.now()).order_by(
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
    headers = {
        "Content-Length": _size(export.file),
        "Content-Disposition": f'attachment; filename="personal-data-{export.created_at:%Y-%m-%d}.zip"',
    }
    actor.record(Action.DOWNLOAD, user, export=str(pk))
    connection.close()  # a slow download must not hold one of the pool's connections
    return StreamingHttpResponse(_chunks(export.file), content_type="application/zip", headers=headers)


def _size(file: FieldFile) -> int:
    try:
        return file.size
    except FileNotFoundError:
        raise Http404 from None


async def _chunks(file: FieldFile) -> AsyncIterator[bytes]:
    """Asynchronous, since under ASGI Django reads any other iterator into memory whole."""
    with await asyncio.to_thread(file.storage.open, str(file.name)) as stored:
        while chunk := await asyncio.to_thread(stored.read, CHUNK_BYTES):
            yield chunk
