"""What a case has done and what it has left, in counts. It names nobody, so it outlasts the case."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from privacy.models import Case, Finding

Reason, Outcome = Finding.Reason, Finding.Outcome


@dataclass(frozen=True)
class Receipt:
    verdict: str
    is_verified: bool
    left: list[str]


def what_is_left(case: Case) -> dict[str, int]:
    untouched = case.findings.filter(outcome__in=Finding.NOT_DONE)
    return {
        "made_from_hits": untouched.exclude(reason__in=(Reason.NAMED, Reason.NEARBY)).count(),
        "refused": untouched.exclude(outcome="").count(),
    }


def receipt_of(case: Case) -> Receipt:
    counts = case.search_result | ({} if case.status == Case.Status.CLOSED else what_is_left(case))
    if not case.searched_at:
        return Receipt(_("Not verified: no search has finished since the last change."), False, [])
    left = list(_exceptions(counts))
    if not (case.redacted or case.erased):
        verdict = _("Nothing was redacted or erased.") if left else _("The search found none of the names.")
        return Receipt(verdict, not left, left)
    if not (case.scrub and case.scrub.finished_at):
        return Receipt(_("Not verified yet: the old text is still in the database's bytes."), False, left)
    if left:
        return Receipt(_("The changes are made and scrubbed, but something is left."), False, left)
    return Receipt(_("Verified: a new search found none of the names, and the bytes are scrubbed."), True, [])


def _exceptions(counts: dict[str, Any]) -> Iterator[str]:
    if not counts["is_complete"]:
        yield _("The search stopped at its limit, so there may be more. Search again to go on.")
    if count := counts["hits"]:
        yield ngettext("%d item holds one of the names.", "%d items hold one of the names.", count) % count
    if count := counts.get("made_from_hits"):
        one = "%d reply, title or summary holds no name, but was made from a listed item."
        many = "%d replies, titles or summaries hold no name, but were made from listed items."
        yield ngettext(one, many, count) % count
    if count := counts.get("refused"):
        one = "%d ticked item was kept by a hold, or could not be changed."
        many = "%d ticked items were kept by a hold, or could not be changed."
        yield ngettext(one, many, count) % count
    if count := counts["live_replies"]:
        one = "%d reply was still being written, and may repeat a name. Search again after that."
        many = "%d replies were still being written, and may repeat a name. Search again after that."
        yield ngettext(one, many, count) % count
    if count := counts["restricted_accounts"]:
        one, many = "%d restricted account was not searched.", "%d restricted accounts were not searched."
        yield ngettext(one, many, count) % count
