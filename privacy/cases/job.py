"""A worker carries out what the officer asked for, and then searches again."""

from collections.abc import Collection
from functools import cache
from uuid import UUID

import structlog
from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import User
from conversations import access
from conversations.models import Member
from plumbing import database
from plumbing.jobs.leased import ClaimLost, leased
from privacy.audit import Action, Actor
from privacy.cases import changes, context, items
from privacy.cases.actions import case_counted
from privacy.cases.items import Item
from privacy.cases.names import Names
from privacy.cases.searching import search
from privacy.cases.texts import Find, named_places
from privacy.erasure.scrub import request_scrub
from privacy.models import Case, Channel, Finding

logger = structlog.get_logger(__name__)

Outcome = Finding.Outcome
Task = Case.Task
ERASURES = {context.MESSAGE: Action.ERASE_MESSAGE, context.TITLE: Action.ERASE_TITLE}


def _give_up(cases: QuerySet[Case]) -> None:
    cases.update(status=Case.Status.FAILED)


@leased(Case, give_up=_give_up)
def work_on_case(case: Case, ours: QuerySet[Case]) -> None:
    if case.task != Task.SEARCH:
        _change_ticked(case, ours)
    with transaction.atomic():
        if ours.filter(scrub=None).exclude(redacted=0, erased=0).exists():
            ours.update(scrub=request_scrub())
        ours.update(task=Task.SEARCH, percent=0)
    search(case, ours)


def _change_ticked(case: Case, ours: QuerySet[Case]) -> None:
    """One short transaction for each. It takes the tick away, so that no later attempt does it twice."""
    names = Names(case.names)
    # The latest first, so that an answer is counted before it goes with its question.
    ticked = list(case.findings.filter(ticked=True).order_by("conversation", "-position"))
    for done, finding in database.taking_turns(enumerate(ticked)):
        find = cache(names.find)
        item = items.load(finding)
        for piece in item.pieces if item and case.task == Task.REDACT else ():
            named_places(piece.texts, find)  # now, since a long text takes a while and nothing is locked yet
        derived = list(context.made_from_it(finding))
        with transaction.atomic():
            is_kept = _lock(finding, _concerned(case, finding, item))
            if not ours.update(percent=99 * done // len(ticked), attempts=0):
                raise ClaimLost
            context.add(case, derived)
            finding.outcome = Outcome.HELD if is_kept else _try_change(case, finding, find)
            if finding.outcome == Outcome.HELD:
                author = item.root.author if item else None
                _officer(case).record(Action.REFUSE_ERASURE, author, case=str(case.pk))
            finding.ticked = False
            finding.save(update_fields=["outcome", "ticked"])


def _concerned(case: Case, finding: Finding, item: Item | None) -> set[UUID]:
    """Whose words would change."""
    authors = items.authors_of([finding.key], with_answers=case.task == Task.ERASE)
    return authors | item.authors if item else authors


def _lock(finding: Finding, users: Collection[UUID]) -> bool:
    """Returns whether a hold or a restriction keeps it. None can be placed until the transaction ends."""
    locked = list(User.objects.select_for_update(no_key=True).filter(pk__in=users).order_by("pk"))
    if finding.conversation:
        access.lock_conversation(finding.conversation)
    return any(user.is_preserved for user in locked)


def _try_change(case: Case, finding: Finding, find: Find) -> str:
    try:
        with transaction.atomic():
            return _change(case, finding, find)
    except database.OUTAGES:
        raise
    except Exception as error:  # an operator's model may refuse, in words that quote the row
        logger.error("case_item_failed", kind=finding.kind, error=type(error).__name__)
        return Outcome.FAILED


def _change(case: Case, finding: Finding, find: Find) -> str:
    changes.stop_reply(*finding.key)
    if not (item := items.load(finding, lock=True)):
        return ""  # the search that follows tells whether it is gone
    authors = _concerned(case, finding, item)
    if User.objects.preserved().filter(pk__in=authors).exists():  # someone has answered it meanwhile
        return Outcome.HELD
    if case.task == Task.ERASE:
        changes.erase(item)
        outcome = Outcome.ERASED
    elif changes.redact(item, find if finding.reason == Finding.Reason.NAMED else None):
        outcome = Outcome.REDACTED
    else:
        return finding.outcome if finding.outcome == Outcome.REDACTED else ""
    changes.discard_copies(finding.conversation, authors)
    _record(case, finding, item, outcome)
    return outcome


def _record(case: Case, finding: Finding, item: Item, outcome: Outcome) -> None:
    Case.objects.filter(pk=case.pk).update(scrub=None, **{outcome.value: F(outcome.value) + 1})
    case_counted.record(request=case.pk, **Case.objects.values("redacted", "erased").get(pk=case.pk))
    action = ERASURES.get(finding.kind, Action.ERASE_TEXT) if outcome == Outcome.ERASED else Action.REDACT
    detail = {"case": str(case.pk), "data": finding.kind}
    if finding.conversation:
        detail["conversation"] = str(finding.conversation)
    if finding.kind == context.MESSAGE:
        detail["message"] = finding.row
    subject = item.root.author
    if not subject and finding.kind == context.TITLE:  # it went with the message that it was made from
        owner = Member.objects.filter(conversation=finding.conversation, role=Member.Role.OWNER)
        subject = owner.values_list("user", flat=True).first()
    _officer(case).record(action, subject, **detail)


def _officer(case: Case) -> Actor:
    officers = User.objects.filter(pk__in=Case.objects.filter(pk=case.pk).values("officer"))
    return Actor(Channel.ADMIN, officers.first())
