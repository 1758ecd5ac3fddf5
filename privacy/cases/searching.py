"""Reads every registered kind of text for a case's names, in short queries that hold no lock."""

import contextlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import restriction
from accounts.models import User
from conversations.models import Recognition
from plumbing.database import give_way
from plumbing.jobs.leased import ClaimLost
from plumbing.jobs.progress import reporting_progress
from plumbing.privacy_registry import Personal, personal_rules
from privacy.cases import context, items
from privacy.cases.items import Key, Piece
from privacy.cases.names import Names
from privacy.cases.texts import named_places
from privacy.models import Case, Finding, ReadingPermit
from privacy.progress import Progress
from streams.models import StreamSession

MOST_NEW_HITS = 5000
HITS_AT_ONCE = 20

Reason, Outcome = Finding.Reason, Finding.Outcome


def search(case: Case, ours: QuerySet[Case]) -> None:
    began = timezone.now()
    unsearched = User.objects.filter(restriction.withheld(), being_erased=False).count()
    changed = case.findings.filter(outcome__in=(Outcome.REDACTED, Outcome.ERASED)).values("conversation")
    live = StreamSession.objects.unfinished().filter(message__conversation__in=changed, parent=None).count()
    unread = Recognition.objects.filter(restriction.usable("file_text__user")).update(awaited=True)
    hits, is_complete = _hits(case, ours)
    _note_what_is_gone(case, ours)
    if is_complete:
        _drop_former_hits(case, ours, set(hits))
    starts = range(0, len(hits), HITS_AT_ONCE)
    count = sum(_add_hits(case, ours, hits[start : start + HITS_AT_ONCE]) for start in starts)
    result = {
        "hits": count,
        "is_complete": is_complete,
        "restricted_accounts": unsearched,
        "live_replies": live,
        "unread_files": unread,
    }
    ours.update(status=Case.Status.READY, searched_at=began, search_result=result)


@contextlib.contextmanager
def _turn(ours: QuerySet[Case]) -> Iterator[None]:
    with transaction.atomic():
        if not ours.update(percent=99):
            raise ClaimLost
        yield
    give_way()


def _hits(case: Case, ours: QuerySet[Case]) -> tuple[list[Key], bool]:
    """Also says whether these are all. Only new hits count towards the limit, so the next search goes on."""
    names, hits, new = Names(case.names), dict[Key, None](), 0
    known = set(case.findings.filter(reason=Reason.NAMED).values_list("kind", "row"))
    rules = [rule for rule in personal_rules() if rule.searched_fields]
    with reporting_progress(ours) as report:
        progress = Progress(sum(rule.model._base_manager.count() for rule in rules) + 1, report)
        for piece in (piece for rule in rules for piece in _pieces(case, rule, progress)):
            if named_places(piece.texts, names.find) and (key := items.root_of(piece)) not in hits:
                new += key not in known
                if new > MOST_NEW_HITS:
                    return list(hits), False
                hits[key] = None
    return list(hits), True


def _pieces(case: Case, rule: Personal, progress: Progress) -> Iterator[Piece]:
    rows = items.readable_rows(rule).order_by("pk")
    if rule.model is ReadingPermit:  # the case's own reasons stay, and lose the names when it is closed
        rows = rows.exclude(case=case.pk)
    rest = rows
    while batch := list(rest[: rule.rows_per_fetch]):
        yield from items.pieces_of(rule, batch)
        progress.advance(min(len(batch), progress.total - progress.done))
        rest = rows.filter(pk__gt=batch[-1].pk)


def _note_what_is_gone(case: Case, ours: QuerySet[Case]) -> None:
    """Such as an answer that went with its question, or a title that went with its message."""
    findings = case.findings.exclude(outcome__in=(Outcome.ERASED, Outcome.GONE))
    gone = [finding.pk for finding, item in items.with_items(findings) if _is_gone(finding, item)]
    for start in range(0, len(gone), 500):
        with _turn(ours):
            findings.filter(pk__in=gone[start : start + 500]).update(outcome=Outcome.GONE, ticked=False)


def _is_gone(finding: Finding, item: items.Item | None) -> bool:
    if item:
        return finding.kind != context.MESSAGE and not any(piece.texts for piece in item.pieces)
    rule = items.rule_for(finding.kind)
    return not (rule and rule.model._base_manager.filter(pk=finding.row).exists())


def _drop_former_hits(case: Case, ours: QuerySet[Case], hits: set[Key]) -> None:
    """Those of a name that has been taken off the list. Whatever the officer has ticked stays."""
    untouched = case.findings.filter(ticked=False, outcome="")
    former = [finding.pk for finding in untouched.filter(reason=Reason.NAMED) if finding.key not in hits]
    for start in range(0, len(former), 200):
        with _turn(ours):
            batch = former[start : start + 200]
            untouched.filter(origin__in=batch).delete()
            untouched.filter(pk__in=batch).delete()


def _add_hits(case: Case, ours: QuerySet[Case], keys: list[Key]) -> int:
    found = (context.finding_for(case, key, Reason.NAMED) for key in keys)
    hits, beside = [hit for hit in found if hit], []
    for hit in hits:
        hit.pk = _same(hit).values_list("pk", flat=True).first() or hit.pk
        beside += [*context.made_from_it(hit), *context.neighbours(hit)]
    with _turn(ours):
        Finding.objects.bulk_create(hits, ignore_conflicts=True)
        listed = Finding.objects.filter(pk__in=[hit.pk for hit in hits])
        listed.update(reason=Reason.NAMED, origin=None)
        listed.exclude(outcome__in=Finding.NOT_DONE).update(outcome="")  # it holds a name again, or still
        context.add(case, beside)
    return len(hits)


def _same(finding: Finding) -> QuerySet[Finding]:
    return Finding.objects.filter(case=finding.case_id, kind=finding.kind, row=finding.row)
