"""A case's findings as the officer sees them, a page at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count, Q

from accounts.models import User
from conversations import deleting
from conversations.links.reading import working_links
from conversations.models import Conversation
from plumbing.database import taking_turns
from privacy.cases import context, items
from privacy.cases.actions import kept_by_holds
from privacy.cases.names import Names
from privacy.cases.showing import Shown, show
from privacy.content.reading import record_reading
from privacy.errors import PrivacyError
from privacy.models import Case, Finding, ReadingPermit

FINDINGS_PER_PAGE = 60
READINGS_AT_ONCE = 60

NAMED = Q(reason=Finding.Reason.NAMED)


@dataclass
class Line:
    finding: Finding
    shown: Shown | None  # None if it is gone, or withheld
    author: UUID | None


def read(case: Case, permit: ReadingPermit, findings: Iterable[Finding]) -> list[Line]:
    """The only way from findings to their text. The people concerned can see that it was read."""
    find, lines = Names(case.names).find, []
    seen: set[tuple[UUID | None, UUID | None]] = set()
    for finding, item in items.with_items(findings):
        lines.append(Line(finding, show(item, find), item.root.author) if item else Line(finding, None, None))
        seen.update((author, finding.conversation) for author in (item.authors if item else ()))
    pairs = list(seen)
    for start in taking_turns(range(0, len(pairs), READINGS_AT_ONCE)):
        record_reading(permit, pairs[start : start + READINGS_AT_ONCE])
    return lines


def page_of(case: Case, permit: ReadingPermit, number: str | None) -> dict[str, Any]:
    page = Paginator(case.findings.in_order(), FINDINGS_PER_PAGE).get_page(number)
    lines = read(case, permit, page)
    authors = User.objects.in_bulk({line.author for line in lines if line.author})
    conversations = Conversation.objects.only("temporary").in_bulk(
        {line.finding.conversation for line in lines if line.shown and line.finding.conversation}
    )
    linked = set(
        working_links().filter(conversation__in=conversations).values_list("conversation", flat=True)
    )
    groups = [
        {
            "id": pk,
            "conversation": pk and conversations.get(pk),
            "has_link": pk in linked,
            "lines": [(line.finding, line.shown, line.author and authors.get(line.author)) for line in group],
        }
        for pk, group in groupby(lines, key=lambda line: line.finding.conversation)
    ]
    return {"page": page, "groups": groups, "ticked": case.findings.filter(ticked=True).count()}


def preview(case: Case, task: str) -> dict[str, Any]:
    """What a redaction or an erasure would touch."""
    counts = case.findings.filter(ticked=True).aggregate(
        ticked=Count("pk"),
        named=Count("pk", filter=NAMED),
        unnamed=Count("pk", filter=~NAMED),
        chat_messages=Count("pk", filter=Q(kind=context.MESSAGE)),
    )
    if not counts["ticked"]:
        raise PrivacyError("Nothing is ticked.")
    staying = _staying(case, task)
    places = {finding.conversation for finding in staying}
    links = sum(each in places for each in working_links().values_list("conversation", flat=True))
    return counts | {"kept_for": kept_by_holds(case, task), "staying": len(staying), "open_links": links}


def _staying(case: Case, task: str) -> list[Finding]:
    """Those without a name that are not ticked, and do not go along with a ticked message either."""
    ticked = case.findings.filter(ticked=True, kind=context.MESSAGE)
    erased = list(map(UUID, ticked.values_list("row", flat=True))) if task == Case.Task.ERASE else []
    going: set[str] = set()
    for start in range(0, len(erased), items.IDS_AT_ONCE):
        going.update(map(str, deleting.with_answers(erased[start : start + items.IDS_AT_ONCE])))
    others = case.findings.filter(~NAMED, ticked=False, outcome__in=Finding.NOT_DONE)
    others = others.exclude(reason=Finding.Reason.MADE_FROM, origin__in=ticked.values("pk"))
    return [finding for finding in others if finding.row not in going]
