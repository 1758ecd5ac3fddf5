"""How both channels ask for an export, show its progress and hand it over."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from conversations.attachments.serving import file_response
from plumbing.database import release_connection
from plumbing.privacy_registry import personal_rules
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from privacy.export.queue import request_export
from privacy.export.stale import remove_stale
from privacy.models import Export

REFRESH_SECONDS = 2


def exports_of(user: UUID, actor: Actor) -> QuerySet[Export]:
    """Each channel sees only its own."""
    kept = Export.objects.filter(user=user, channel=actor.channel, expires_at__gt=timezone.now())
    return kept.defer("inventory").order_by("-created_at")


def ask(request: HttpRequest, user: UUID, actor: Actor) -> HttpResponse:
    try:
        request_export(user, actor)
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(request.path)


def progress(user: UUID, actor: Actor) -> dict[str, object]:
    """The context of a page that lists exports. It reloads itself while one is under way."""
    under_way = exports_of(user, actor).filter(status=Export.Status.PENDING).exists()
    if not under_way:
        remove_stale(user)
    rules = {rule.name: rule for rule in personal_rules()}
    exports = [(export, rules.get(export.gone_because)) for export in exports_of(user, actor)]
    return {"exports": exports, "under_way": under_way, "refresh_seconds": REFRESH_SECONDS}


def find(user: UUID, actor: Actor, pk: UUID) -> Export:
    built = (Export.Status.READY, Export.Status.GONE)
    return get_object_or_404(exports_of(user, actor), pk=pk, status__in=built)


def download(export: Export, actor: Actor, **detail: str) -> HttpResponseBase:
    """For one that is gone, it leads back to the list, which says why."""
    remove_stale(export.user_id)
    if not Export.objects.filter(pk=export.pk, status=Export.Status.READY).exists():
        return HttpResponseRedirect("../")
    disposition = f'attachment; filename="personal-data-{export.created_at:%Y-%m-%d}.zip"'
    try:
        response = file_response(export.file, "application/zip", {"Content-Disposition": disposition})
    except FileNotFoundError:
        raise Http404 from None
    actor.record(Action.DOWNLOAD, export.user_id, export=str(export.pk), **detail)
    release_connection()
    return response
