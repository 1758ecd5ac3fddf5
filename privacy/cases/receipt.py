"""What a case has done and what it has left, in counts. It names nobody, so it outlasts the case."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from conversations.links.reading import working_links
from privacy.models import Case, Finding

Reason, Outcome = Finding.Reason, Finding.Outcome

# What a receipt says of each count that is not 0.
NOTES = {
    "nearby": ngettext_lazy(
        "%d nearby message was not ticked, and so was left on purpose.",
        "%d nearby messages were not ticked, and so were left on purpose.",
    ),
    "open_links": ngettext_lazy(
        "%d open public link leads to a conversation in which something was left.",
        "%d open public links lead to conversations in which something was left.",
    ),
}
EXCEPTIONS = {
    "hits": ngettext_lazy("%d item holds one of the names.", "%d items hold one of the names."),
    "made_from_hits": ngettext_lazy(
        "The AI wrote %d other text from what was found. It may describe the person without a name.",
        "The AI wrote %d other texts from what was found. They may describe the person without a name.",
    ),
    "refused": ngettext_lazy(
        "%d ticked item was kept by a hold, or could not be changed.",
        "%d ticked items were kept by a hold, or could not be changed.",
    ),
    "live_replies": ngettext_lazy(
        "%d reply was still being written, and may repeat a name. Search again after that.",
        "%d replies were still being written, and may repeat a name. Search again after that.",
    ),
    "unread_files": ngettext_lazy(
        "OCR had yet to read %d file, which may hold a name. Search again after that.",
        "OCR had yet to read %d files, which may hold a name. Search again after that.",
    ),
    "restricted_accounts": ngettext_lazy(
        "%d restricted account was not searched.", "%d restricted accounts were not searched."
    ),
}


@dataclass(frozen=True)
class Receipt:
    verdict: str
    is_verified: bool
    left: list[str]  # what stands in the way of "Verified"
    notes: list[str]  # what that word does not cover
    cleared_at: datetime | None


def what_is_left(case: Case) -> dict[str, int]:
    untouched = case.findings.filter(outcome__in=Finding.NOT_DONE)
    return {
        "made_from_hits": untouched.exclude(reason__in=(Reason.NAMED, Reason.NEARBY)).count(),
        "refused": untouched.exclude(outcome="").count(),
        "nearby": untouched.filter(reason=Reason.NEARBY, outcome="").count(),
        "open_links": working_links().filter(conversation__in=untouched.values("conversation")).count(),
    }


def cleared_at(case: Case) -> datetime | None:
    """When the text that the case changed had left the database's files."""
    if before_closing := case.search_result.get("cleared_at"):
        return datetime.fromisoformat(before_closing)
    return case.scrub.finished_at if case.scrub else None


def receipt_of(case: Case) -> Receipt:
    counts = case.search_result | ({} if case.status == Case.Status.CLOSED else what_is_left(case))
    left = list(_exceptions(counts)) if case.searched_at else []
    return Receipt(*_verdict(case, counts, left), left, list(_notes(case, counts)), cleared_at(case))


def _verdict(case: Case, counts: dict[str, Any], left: list[str]) -> tuple[str, bool]:
    if not case.searched_at:
        return _("Not verified: no search has finished since the last change."), False
    if not (case.redacted or case.erased):
        verdict = _("Nothing was redacted or erased.") if left else _("The search found none of the names.")
        return verdict, not left
    if not cleared_at(case):
        return _("Not verified yet: traces of the old text are still in the database."), False
    if left:
        return _("The changes are made, but something is left."), False
    if counts.get("nearby"):
        return _("Verified for the names only: a new search found none, but nearby messages stay."), True
    return _("Verified: a new search found none of the names, and the database keeps no trace."), True


def _notes(case: Case, counts: dict[str, Any]) -> Iterator[str]:
    if case.redacted or case.erased:
        yield from _in_words(counts, NOTES)
    if counts.get("restored"):
        yield _(
            "A backup was restored after this case was closed. The case's changes were made again, but its "
            "search was not. To search again, add another request."
        )


def _exceptions(counts: dict[str, Any]) -> Iterator[str]:
    if not counts["is_complete"]:
        yield _("The search stopped at its limit, so there may be more. Search again to go on.")
    yield from _in_words(counts, EXCEPTIONS)


def _in_words(counts: dict[str, Any], sentences: Mapping[str, Any]) -> Iterator[str]:
    return (sentence % counts[name] for name, sentence in sentences.items() if counts.get(name))
