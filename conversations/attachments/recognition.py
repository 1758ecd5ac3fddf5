"""Reads a file's scans by OCR. It takes turns, so that nobody's long scan holds up the others."""

import contextlib
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length, Now
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from conversations.attachments import reading, texts
from conversations.models import Attachment, FileText, Recognition
from conversations.storage import quota
from extraction import layout
from extraction import limits as reading_limits
from extraction.answers import Request
from extraction.content import Block, Origin
from plumbing.jobs.leased import ClaimLost, leased

TURN_SECONDS = 20
NICENESS = 5
RETRY_AFTER = timedelta(minutes=1)
MOST_SETBACKS = 10
NO_TEXT, UNREAD = "[A picture in which no text was found]", "[A picture whose text could not be read]"

Found = list[Block] | None  # in one scan; None if it could not be read


def _try_later(jobs: QuerySet[Recognition]) -> None:
    """An outage of the storage passes, but a reply must not wait for ever."""
    for job in jobs:
        if job.setbacks < MOST_SETBACKS:
            jobs.update(attempts=0, setbacks=job.setbacks + 1, lease_expires_at=Now() + RETRY_AFTER)
        else:
            with contextlib.suppress(ClaimLost):
                _store(job, jobs, [None] * job.scans_left)


@leased(Recognition, give_up=_try_later, niceness=NICENESS, order=("-awaited", "served_at", "scans"))
def recognise(job: Recognition, ours: QuerySet[Recognition]) -> None:
    if not (attachment := Attachment.objects.described().filter(file_text=job.pk).first()):
        return
    theirs = Recognition.objects.filter(file_text__user=attachment.user_id)
    with reading.local_copy(attachment) as file:
        while job.scans_done < job.scans:
            _store(job, ours, _take_turn(job, ours, attachment, file))
            theirs.update(served_at=timezone.now())
            if recognise.due().exists():
                return


def _take_turn(
    job: Recognition, ours: QuerySet[Recognition], attachment: Attachment, file: IO[bytes]
) -> list[Found]:
    if job.scans_done >= reading_limits.SCANS or _is_full(attachment):
        return [None] * job.scans_left
    found: list[Found] = []
    request, end = Request(attachment.name, (), attachment.file_text.encoding), None
    with contextlib.closing(reading.recognise(file, request, job.scans_done)) as scans:
        for blocks in scans:
            found.append(blocks)
            done, end = job.scans_done + len(found), end or time.monotonic() + TURN_SECONDS
            if not ours.update(percent=99 * done // job.scans):
                raise ClaimLost
            if done in (job.scans, reading_limits.SCANS) or time.monotonic() > end:
                return found
    return found or [None]  # the scan that ended the child gets a whole turn before it is given up


def _is_full(attachment: Attachment) -> bool:
    is_long = GreaterThan(Length("text"), reading_limits.TEXT_CHARACTERS)
    too_long = FileText.objects.filter(is_long, pk=attachment.file_text_id)
    return too_long.exists() or not quota.storage_of(attachment.user_id).has_room_for(0)


def _store(job: Recognition, ours: QuerySet[Recognition], found: list[Found]) -> None:
    attachment = Attachment.objects.filter(file_text=job.pk).select_related("file_text").first()
    if not attachment:
        raise ClaimLost
    blocks = list(_filled_in(texts.blocks_of(attachment.file_text), found))
    if attachment.pieces and all(block.markdown in (NO_TEXT, UNREAD) for block in blocks):
        blocks = []  # a photo
    left_out = texts.left_out_with(attachment.file_text, found.count(None))
    fields = texts.fields_of(attachment.name, *layout.lay_out(blocks))
    job.scans_done += len(found)
    with transaction.atomic():
        text = FileText.objects.filter(pk=job.pk)
        text.select_for_update(no_key=True).only("pk").first()  # as a deletion does, before the job's row
        if not ours.update(scans_done=job.scans_done, attempts=0):
            raise ClaimLost
        text.update(left_out=left_out, **fields)
        ours.filter(scans__lte=job.scans_done).delete()
    job.attempts = 0


def _filled_in(blocks: Iterable[Block], found: list[Found]) -> Iterator[Block]:
    """Each result takes the place of the first scan that is left."""
    waiting = found[::-1]
    for block in blocks:
        if block.origin != Origin.SCAN or not waiting:
            yield block
        elif recognised := waiting.pop():
            yield from recognised
        else:
            yield replace(block, markdown=UNREAD if recognised is None else NO_TEXT, origin=Origin.TEXT)
