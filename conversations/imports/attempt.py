"""One go at a queued import. Its progress commits with each batch, so the next goes on from there."""

import msgspec
from django.db.models import QuerySet

from conversations.imports.importer import Progress, import_chats, tell_tabs
from conversations.imports.queue import finish
from conversations.imports.summary import ImportRefused, Summary
from conversations.models import Import
from plumbing.errors import DomainError
from plumbing.jobs.leased import ClaimLost, leased

GAVE_UP = "The import broke off several times. An administrator can find the cause in the server's log."


def _give_up(jobs: QuerySet[Import]) -> None:
    finish(jobs, DomainError("worker_lost", GAVE_UP))


def _tell_owner(job: Import) -> None:
    """From the worker, since the child may have been killed after it stored some."""
    tell_tabs([job.user_id])


@leased(Import, give_up=_give_up, after_attempt=_tell_owner)
def run_import(job: Import, ours: QuerySet[Import]) -> None:
    progress = Progress(job.steps, job.percent, msgspec.convert(job.summary, Summary))

    def save() -> None:
        summary = msgspec.to_builtins(progress.summary)
        if not ours.update(steps=progress.steps, percent=progress.percent, summary=summary, attempts=0):
            raise ClaimLost

    try:
        with job.file.open() as file:
            import_chats(job.user, file, progress, save)
    except ImportRefused as refusal:
        finish(ours, refusal)
    else:
        finish(ours)
