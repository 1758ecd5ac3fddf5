"""Builds the exports that were asked for."""

import tempfile

from django.core.files import File
from django.db.models import QuerySet

from plumbing.jobs.leased import leased
from plumbing.jobs.progress import reporting_progress
from privacy.errors import PrivacyError
from privacy.export import inventory
from privacy.export.archive import write_export
from privacy.export.stale import mark_gone
from privacy.models import Export, SubjectRequest
from privacy.register import mark_answered

NICENESS = 19  # the lowest priority, which is safe since building holds no lock
BUILDS = 3  # for someone who keeps deleting meanwhile


def _give_up(exports: QuerySet[Export]) -> None:
    exports.update(status=Export.Status.FAILED)


def _delete_file_if_erased(export: Export) -> None:
    """An erasure may have looked for the file just before it was stored."""
    if not Export.objects.filter(pk=export.pk).exists():
        export.file.storage.delete(str(export.file.name))


@leased(Export, give_up=_give_up, after_attempt=_delete_file_if_erased, niceness=NICENESS)
def build_export(export: Export, ours: QuerySet[Export]) -> None:
    try:
        for _ in range(BUILDS):
            if not (lost := _build(export, ours)):
                break
        else:
            mark_gone(ours, lost)
            return
    except PrivacyError:  # the user is being erased
        return
    if ours.update(status=Export.Status.READY, percent=100):
        mark_answered(SubjectRequest.objects.filter(pk=export.pk))
    else:
        _delete_file_if_erased(export)


def _build(export: Export, ours: QuerySet[Export]) -> str:
    """Stores nothing if something in it was deleted meanwhile, and returns the name of that thing's rule."""
    # The draft has no name, so a crash leaves nothing of it.
    with tempfile.TemporaryFile() as draft, reporting_progress(ours) as on_progress:
        held = write_export(export.user_id, draft, on_progress)
        if lost := inventory.losses(export.user_id, {export.pk: held}):
            return lost[export.pk]
        if ours.update(inventory=held):
            export.file.storage.delete(str(export.file.name))  # what an earlier attempt began
            export.file.storage.save(export.file.name, File(draft))
    return ""
