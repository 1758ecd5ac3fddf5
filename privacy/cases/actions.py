"""What an officer does to a case. Each action locks it, and a worker does whatever takes long."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.models import User
from plumbing.journal.decisions import decision
from privacy import register
from privacy.audit import Action, Actor
from privacy.auditing.refusals import record_refusal
from privacy.cases import changes, context, items
from privacy.cases.names import Names, tidy_names
from privacy.cases.receipt import cleared_at, what_is_left
from privacy.content import permits
from privacy.erasure.scrub import request_scrub
from privacy.errors import PrivacyError
from privacy.models import Case, Channel, Finding, ReadingPermit, SubjectRequest

Status = Case.Status
Task = Case.Task

DAYS_OPEN_AFTER_ANSWER = 30
WIDER_BY = 10  # messages on each side
NO_JOB = {"claim": None, "attempts": 0, "percent": 0, "lease_expires_at": None}


def _lock(request: UUID, *, while_busy: bool = False) -> Case:
    if not (case := Case.objects.select_for_update(no_key=True).filter(pk=request).first()):
        raise PrivacyError("This request has no case yet. Enter the person's names first.")
    if case.status == Status.CLOSED:
        raise PrivacyError("This case is closed. To look again, add another request.")
    if case.status == Status.PENDING and not while_busy:
        raise PrivacyError("This case is being worked on. Wait for that to finish, or stop it.")
    return case


def _update(case: Case, **fields: object) -> None:
    Case.objects.filter(pk=case.pk).update(version=F("version") + 1, **fields)


def _start(case: Case, actor: Actor, task: Task, **fields: object) -> None:
    _update(case, status=Status.PENDING, task=task, officer=actor.user, searched_at=None, **NO_JOB, **fields)


@transaction.atomic
def search_for(actor: Actor, request: UUID, entered: str) -> None:
    """Opens the case if need be. A second click leaves the search that is under way alone."""
    names = tidy_names(entered)
    _, is_new = Case.objects.get_or_create(request_id=request)
    case = _lock(request, while_busy=True)
    if is_new:
        case_counted.record(request=request, redacted=0, erased=0)
    if (case.status, case.names) != (Status.PENDING, names):
        _start(_lock(request), actor, Task.SEARCH, names=names)
        actor.record(Action.SEARCH, case=str(request), names=len(names.splitlines()))


@decision("case_counted")
def case_counted(request: UUID, redacted: int, erased: int) -> None:
    """A case that the backup lacks comes back without its names. No earlier search is proof any more."""
    if SubjectRequest.objects.filter(pk=request).exists():
        fields = {"redacted": redacted, "erased": erased, "searched_at": None, "scrub": None}
        Case.objects.update_or_create(fields, request_id=request)


def tick(request: UUID, shown: Collection[UUID], ticked: Collection[UUID]) -> None:
    """Changes only those that were shown, so that other pages keep their ticks."""
    with transaction.atomic():
        case = _lock(request)
        findings = case.findings.tickable().filter(pk__in=shown)
        added = list(findings.filter(pk__in=ticked, ticked=False))
        removed = findings.filter(ticked=True).exclude(pk__in=ticked).update(ticked=False)
        if findings.filter(pk__in=[finding.pk for finding in added]).update(ticked=True) or removed:
            _update(case)
        context_of = (each for each in added if each.reason != Finding.Reason.NAMED)
        context.add(case, [made for finding in context_of for made in context.made_from_it(finding)])


@transaction.atomic
def tick_hits(request: UUID) -> None:
    case = _lock(request)
    case.findings.filter(reason=Finding.Reason.NAMED, outcome__in=Finding.NOT_DONE).update(ticked=True)
    _update(case)


@transaction.atomic
def untick_all(request: UUID) -> None:
    case = _lock(request)
    case.findings.filter(ticked=True).update(ticked=False)
    _update(case)


@transaction.atomic
def widen(request: UUID, shown: Collection[UUID], conversation: UUID) -> None:
    """Adds more of a conversation's messages, around those that were shown."""
    case = _lock(request)
    around = case.findings.filter(pk__in=shown, conversation=conversation).exclude(kind=context.SUMMARY)
    context.add(case, [each for one in around for each in context.nearby(one, WIDER_BY, WIDER_BY)])


def kept_by_holds(case: Case, task: str) -> list[User]:
    """The held or restricted accounts whose words would change."""
    if not (preserved := list(User.objects.preserved().order_by("username"))):
        return []
    ticked = case.findings.filter(ticked=True)
    users = items.authors_of(list(ticked.values_list("kind", "row")), with_answers=task == Task.ERASE)
    return [user for user in preserved if user.pk in users]


def change_ticked(actor: Actor, case: Case, task: Task, version: str) -> None:
    """`version` is the case's as the officer saw it, so a second click or an old tab starts nothing."""
    if kept := kept_by_holds(case, task):  # the job asks again, under each author's lock
        for user in kept:
            record_refusal(actor, user, case=str(case.pk))
        raise PrivacyError("Nothing was changed: a legal hold or a restriction keeps some of what is ticked.")
    with transaction.atomic():
        if str(_lock(case.pk, while_busy=True).version) != version:
            raise PrivacyError(
                "Nothing more was started: that was confirmed already, or the ticks have changed."
            )
        if not case.findings.filter(ticked=True).exists():
            raise PrivacyError("Nothing is ticked.")
        _start(_lock(case.pk), actor, task)


def stop(request: UUID) -> None:
    """What is done stays done, and the rest keeps its ticks."""
    Case.objects.filter(pk=request, status=Status.PENDING).update(status=Status.READY, **NO_JOB)


@transaction.atomic
def close(actor: Actor, request: UUID) -> None:
    case = _lock(request)
    result, cleared = case.search_result | what_is_left(case), cleared_at(case)
    # Closing asks for another scrub, for the names. The receipt goes by the one that followed the changes.
    _update(case, search_result=result | {"cleared_at": cleared and cleared.isoformat()})
    _redact_reasons(ReadingPermit.objects.filter(case=request), case.names)
    register.record(case.request)
    case_counted.record(request=request, redacted=case.redacted, erased=case.erased)
    case_closed.record(
        request=request, at=(now := timezone.now()), searched_at=case.searched_at, result=result
    )
    _close(request, now)
    SubjectRequest.objects.filter(pk=request, answered_on=None).update(answered_on=timezone.localdate())
    actor.record(Action.CLOSE_CASE, case=str(request))


def _redact_reasons(stated: QuerySet[ReadingPermit], names: str) -> None:
    """The reasons that staff stated for reading outlast the case, and may well name the person."""
    rule = items.rule_for(ReadingPermit._meta.label_lower)
    assert rule
    for permit in stated:
        changes.redact(items.Item(items.Piece(rule, permit)), Names(names).find)


def _close(request: UUID, at: datetime) -> None:
    if Case.objects.filter(pk=request).exists():
        _forget_names(
            Case.objects.filter(pk=request), status=Status.CLOSED, closed_at=at, scrub=request_scrub()
        )


@decision("case_closed")
def case_closed(
    request: UUID, at: datetime, searched_at: datetime | None = None, result: dict[str, Any] | None = None
) -> None:
    """The receipt is as it was, and says that its search came before the restore."""
    restored = (result or {}) | {"restored": True}
    Case.objects.filter(pk=request).update(searched_at=searched_at, search_result=restored)
    _close(request, at)
    SubjectRequest.objects.filter(pk=request, answered_on=None).update(answered_on=timezone.localdate(at))


def _forget_names(cases: QuerySet[Case], **fields: object) -> None:
    cases.update(names="", version=F("version") + 1, **NO_JOB, **fields)
    Finding.objects.filter(case__in=cases).delete()


def forget_person(user: UUID) -> None:
    """For the erasure of an account. Its case stays open, so the officer can enter the names again."""
    theirs = Case.objects.filter(request__user=user).exclude(status=Status.CLOSED)
    _forget_names(theirs, status=Status.READY, searched_at=None)
    Case.objects.filter(officer=user).update(officer=None)


def forget_in_reasons(user: UUID) -> None:
    """For the erasure of an account. A case's reason stays, since others' chats were read under it too."""
    if (kept := permits.used_on(user)).exists() and (person := User.objects.filter(pk=user).first()):
        names = (person.username_key, person.get_full_name(), person.email)
        _redact_reasons(kept, "\n".join(filter(None, names)))


def close_forgotten() -> None:
    """A worker's job, so that no case keeps its names for ever."""
    cutoff = timezone.now() - timedelta(days=DAYS_OPEN_AFTER_ANSWER)
    idle = Case.objects.filter(status__in=(Status.READY, Status.FAILED)).exclude(searched_at__gt=cutoff)
    old = idle.filter(request__answered_on__lt=cutoff.date(), created_at__lt=cutoff)
    for request in old.exclude(request__user__in=User.objects.preserved()).values_list("pk", flat=True):
        close(Actor(Channel.WORKER), request)
