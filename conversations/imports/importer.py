"""Runs an import, for the command and for a worker alike. It commits in short batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from typing import IO
from uuid import UUID

from django.db import reset_queries, transaction

from accounts.models import User
from conversations.attachments import names
from conversations.imports.attaching import conclude
from conversations.imports.destination import choose_destination
from conversations.imports.file_notes import drop_stale_notes
from conversations.imports.locking import lock_importer
from conversations.imports.pieces import BATCH_WEIGHT, Piece, pieces_of
from conversations.imports.reading import Reader, tidy
from conversations.imports.storing import Outcome, Stored, store_file
from conversations.imports.summary import FileProblem, ImportRefused, NotedFile, Reason, Skipped, Summary
from conversations.imports.waiting_files import WaitingFile, WaitingFiles
from conversations.imports.writing import write
from conversations.storage.quota import OverQuota, require_room
from plumbing import database
from streams.events import send_event

Step = Piece | Skipped | WaitingFile | NotedFile
Ready = Piece | Skipped | Outcome  # a step whose slow work is done


@dataclass
class Progress:
    steps: int = 0  # how many are committed, and so where another attempt goes on
    percent: int = 0
    summary: Summary = field(default_factory=Summary)


def import_chats(
    user: User, file: IO[bytes], progress: Progress, on_batch: Callable[[], None], owner: str = ""
) -> None:
    """Keeps `progress` up to date. `on_batch` runs in each batch's transaction. Raises `ImportRefused`."""
    reader = Reader(file, owner)
    with closing(reader.contents) as contents, closing(WaitingFiles(contents)) as waiting:
        steps = islice(_steps(reader, waiting, user), progress.steps, None)
        store = partial(store_file, user=user, contents=contents, languages=progress.summary.languages)
        for batch in _ready_batches(steps, store):
            with transaction.atomic():
                _write(batch, user, progress.summary)
                progress.steps += len(batch)
                progress.percent = max(progress.percent, waiting.percent(reader.percent))
                on_batch()
            reset_queries()  # which DEBUG would pile up
            database.give_way()


def tell_tabs(users: Iterable[UUID]) -> None:
    """Once, at the end. An event for each conversation would cost each tab thousands of requests."""
    send_event(users, "resync", conversation=None)


def _steps(reader: Reader, waiting: WaitingFiles, user: User) -> Iterator[Step]:
    for found in reader:
        if isinstance(found, Skipped):
            yield found
        elif destination := choose_destination(found, user):
            waiting.add(found, destination.pk)
            yield from pieces_of(found, destination, user)
        else:
            yield Skipped(found.title, Reason.READ_ONLY)
    yield from waiting
    for name in reader.contents.unused():
        yield NotedFile(tidy(names.tidy(name)), "", FileProblem.UNUSED)


def _ready_batches(steps: Iterable[Step], store: Callable[[WaitingFile], Outcome]) -> Iterator[list[Ready]]:
    """The first file begins a batch, since its message has to be committed before it is stored."""
    for _, run in groupby(steps, key=lambda step: isinstance(step, WaitingFile)):
        yield from _batches(store(step) if isinstance(step, WaitingFile) else step for step in run)


def _batches(steps: Iterable[Ready]) -> Iterator[list[Ready]]:
    batch: list[Ready] = []
    weight = 0
    for step in steps:
        batch.append(step)
        weight += step.weight if isinstance(step, Piece) else 1
        if weight >= BATCH_WEIGHT or isinstance(step, Stored):
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _write(batch: list[Ready], user: User, summary: Summary) -> None:
    lock_importer(user)
    if any(isinstance(step, Piece) for step in batch):
        _require_room(user)
    for step in batch:
        if isinstance(step, Skipped):
            summary.skip(step)
        elif isinstance(step, Piece):
            write(step, user, summary)
        else:
            conclude(step, user, summary)
    drop_stale_notes(summary, user)


def _require_room(user: User) -> None:
    try:
        require_room(user.pk)
    except OverQuota as objection:
        raise ImportRefused(**objection.as_json()) from None
