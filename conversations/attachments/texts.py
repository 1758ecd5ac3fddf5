"""What a model reads of a file. It is stored once, however many messages hold the file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import chain
from typing import Any
from uuid import UUID

import msgspec
from django.utils import timezone

from conversations.models import FileText, Recognition
from conversations.search.keys import search_key
from extraction import layout, ocr, refusals
from extraction.answers import Reading
from extraction.content import Block, Omission, Origin

Fields = dict[str, Any]

LONGEST_STORING = timedelta(minutes=5)


def fields_of(name: str, text: str, outline: Iterable[layout.Section] = ()) -> Fields:
    """For a `FileText`. A long text takes a moment, so call it before a transaction where you can."""
    return {
        "text": text,
        "size": len(text.encode()),
        "outline": msgspec.json.decode(msgspec.json.encode(list(outline))),
        "text_key": search_key(f"{name}\n{text}"),
    }


def fields_for(name: str, reading: Reading) -> Fields:
    """Without OCR, nothing will come for its scans."""
    text, outline, left_out = reading.text, reading.outline, Counter(reading.left_out)
    if not ocr.is_installed():
        if reading.pictures:
            text, outline = "", []
        left_out[Omission.SCAN] += count_scans(outline)
    return fields_of(name, text, outline) | {"encoding": reading.encoding, "left_out": codes_of(left_out)}


def require_something_to_read(reading: Reading) -> None:
    blocks = sum(len(section.spans) for section in reading.outline)
    if not (reading.pictures or ocr.is_installed()) and count_scans(reading.outline) == blocks:
        raise refusals.scanned()


def count_scans(outline: Iterable[layout.Section]) -> int:
    spans = chain.from_iterable(section.spans for section in outline)
    return sum(span.origin == Origin.SCAN for span in spans)


def queue_scans(file_text: FileText, reading: Reading, *, awaited: bool) -> None:
    """They wait for `release_scans`, so that no worker reads a file that is half stored."""
    if ocr.is_installed() and (scans := count_scans(reading.outline)):
        job = Recognition(file_text=file_text, scans=scans, awaited=awaited)
        job.due_at = timezone.now() + LONGEST_STORING
        job.save(force_insert=True)


def release_scans(file_text: UUID, reading: Reading) -> None:
    if count_scans(reading.outline):
        Recognition.objects.filter(pk=file_text, claim=None).update(lease_expires_at=None)


def blocks_of(file_text: FileText) -> Iterator[Block]:
    return layout.blocks_of(file_text.text, msgspec.convert(file_text.outline, list[layout.Section]))


def codes_of(left_out: Mapping[Omission, int]) -> dict[str, int]:
    return {omission.name.lower(): count for omission, count in left_out.items() if count}


def left_out_with(file_text: FileText, unread_scans: int) -> dict[str, int]:
    return dict(Counter(file_text.left_out) + Counter(codes_of({Omission.SCAN: unread_scans})))


def describe_left_out(file_text: FileText) -> str:
    """Such as "2 charts, 1 picture"."""
    counts = {Omission[code.upper()]: count for code, count in file_text.left_out.items()}
    return ", ".join(omission.counted(counts[omission]) for omission in Omission if omission in counts)


def delete_if_unused(pk: UUID) -> None:
    """Of two transactions that delete its last two attachments, the lock lets the second see the first."""
    row = FileText.objects.filter(pk=pk).only("pk")
    if row.select_for_update(no_key=True).first():
        row.filter(attachments=None).delete()
