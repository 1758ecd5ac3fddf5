"""Runs an import, for the command and for a worker alike. It commits in short batches."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO
from uuid import UUID

from django.db import reset_queries, transaction

from accounts.models import User
from conversations import access
from conversations.imports.destination import choose_destination
from conversations.imports.pieces import BATCH_WEIGHT, Piece, pieces_of
from conversations.imports.reading import Reader
from conversations.imports.summary import ImportRefused, Reason, Skipped, Summary
from conversations.imports.writing import write
from conversations.storage.quota import OverQuota, require_room
from plumbing import database
from plumbing.errors import DiskFull, DomainError
from streams.events import send_event

Step = Piece | Skipped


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
    for batch in _batches(islice(_steps(reader, user), progress.steps, None)):
        with transaction.atomic():
            _lock(user)
            for step in batch:
                if isinstance(step, Skipped):
                    progress.summary.skip(step)
                else:
                    write(step, user, progress.summary)
            progress.steps += len(batch)
            progress.percent = reader.percent
            on_batch()
        reset_queries()  # which DEBUG would pile up
        database.give_way()


def tell_tabs(users: Iterable[UUID]) -> None:
    """Once, at the end. An event for each conversation would cost each tab thousands of requests."""
    send_event(users, "resync", conversation=None)


def _lock(user: User) -> None:
    try:
        access.lock_user(user)
        access.require_unrestricted(User.objects.get(pk=user.pk))
    except DomainError as objection:
        raise ImportRefused("forbidden", objection.message) from None
    try:
        require_room(user.pk)
    except OverQuota as objection:
        raise ImportRefused(**objection.as_json()) from None
    if database.disk_is_full():
        raise ImportRefused(**DiskFull().as_json())


def _steps(reader: Reader, user: User) -> Iterator[Step]:
    for found in reader:
        if isinstance(found, Skipped):
            yield found
        elif destination := choose_destination(found, user):
            yield from pieces_of(found, destination, user)
        else:
            yield Skipped(found.title, Reason.READ_ONLY)


def _batches(steps: Iterable[Step]) -> Iterator[list[Step]]:
    batch: list[Step] = []
    weight = 0
    for step in steps:
        batch.append(step)
        if (weight := weight + (step.weight if isinstance(step, Piece) else 1)) >= BATCH_WEIGHT:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
