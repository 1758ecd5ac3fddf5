"""One go at a queued import. Its progress commits with each batch, so the next goes on from there."""

from uuid import UUID

import msgspec

from conversations.imports.importer import Progress, import_chats
from conversations.imports.queue import finish
from conversations.imports.summary import ImportRefused, Summary
from conversations.models import Import


def attempt(claim: UUID | str) -> None:
    ours = Import.objects.filter(claim=claim, status=Import.Status.PENDING)
    if not (job := ours.select_related("user").first()):
        return
    progress = Progress(job.steps, job.percent, msgspec.convert(job.summary, Summary))

    def save() -> None:
        summary = msgspec.to_builtins(progress.summary)
        if not ours.update(steps=progress.steps, percent=progress.percent, summary=summary, attempts=0):
            raise ImportRefused("worker_lost", "Another worker has taken this import over.")

    try:
        with job.file.open() as file:
            import_chats(job.user, file, progress, save)
    except ImportRefused as refusal:
        finish(ours, refusal)
    else:
        finish(ours)
