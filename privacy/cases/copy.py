"""The copy that Art. 15 asks for: one page with what was ticked. It is never stored."""

from dataclasses import replace
from itertools import groupby

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from conversations import retention
from privacy.audit import Action, Actor
from privacy.cases import listing
from privacy.cases.listing import Line
from privacy.cases.names import Names
from privacy.cases.recipients import recipients_of
from privacy.cases.showing import Shown
from privacy.cases.texts import Find
from privacy.errors import PrivacyError
from privacy.export.statement import NOT_STATED
from privacy.models import Case, Channel, Finding, ReadingPermit

MOST_ITEMS = 2000


def make_copy(case: Case, permit: ReadingPermit, findings: list[Finding], *, only_lines: bool) -> str:
    """With `only_lines`, a message that holds a name is cut down to the lines with it, as a file is."""
    find = Names(case.names).find
    lines = [
        replace(line, shown=_for_person(line.shown, find, only_lines=only_lines))
        for line in listing.read(case, permit, findings)
        if line.shown
    ]
    Actor(Channel.ADMIN, permit.reader).record(Action.CASE_COPY, case=str(case.pk), items=len(lines))
    context = {
        "site_name": settings.SITE_NAME,
        "case": case,
        "names": case.names.splitlines(),
        "only_lines": only_lines,
        "now": timezone.now(),
        "conversations": _by_conversation(lines),
        "others": [line.shown for line in lines if not line.finding.conversation],
        "recipients": recipients_of([line.finding for line in lines], find),
        "operator": settings.PRIVACY_STATEMENT,
        "not_stated": NOT_STATED,
        "retention": retention.statement(),
    }
    return render_to_string("privacy/case/copy.html", context)


def _for_person(shown: Shown, find: Find, *, only_lines: bool) -> Shown:
    """The officer sees all of a message's files. The person learns only of those that name them."""
    blocks = []
    for block in shown.blocks:
        is_cut = not block.is_whole or (only_lines and block.spans)
        if shown.is_markdown and is_cut and not block.label:
            blocks.append(block.without_markdown(find))
        elif block.spans or not block.is_file_name:
            blocks.append(block)
    return replace(shown, blocks=blocks or shown.blocks)  # a message may have been ticked for its files alone


def findings_to_copy(case: Case) -> list[Finding]:
    """A copy without any says that nothing is held, which takes a whole search that found nothing."""
    findings = list(case.findings.filter(ticked=True).in_order()[: MOST_ITEMS + 1])
    if len(findings) > MOST_ITEMS:
        raise PrivacyError(f"One copy holds {MOST_ITEMS:,} items at most. Tick fewer, and make several.")
    if not findings and (not case.searched_at or case.search_result["hits"]):
        raise PrivacyError("Nothing is ticked. Tick what belongs in the copy.")
    return findings


def _by_conversation(lines: list[Line]) -> list[list[Shown]]:
    """The earliest first."""
    groups = groupby(lines, key=lambda line: line.finding.conversation)
    conversations = [[line.shown for line in group if line.shown] for pk, group in groups if pk]
    return sorted(conversations, key=lambda shown: shown[0].at or timezone.now())
