"""Reading other people's words takes a permit. It has a stated reason and one scope, and it expires."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from conversations.models import Conversation, Member
from plumbing.journal.decisions import decision
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from privacy.models import AuditEntry, Channel, ReadingPermit, SubjectRequest

Status = ReadingPermit.Status

VALID_HOURS = 4
WAITING_DAYS = 7
KEPT_DAYS = 365


@dataclass(frozen=True, kw_only=True)
class Scope:
    """One conversation, or what a case finds, or one person's exports for a case."""

    conversation: UUID | None = None
    case: UUID | None = None  # a row of the register of requests
    export_of: UUID | None = None


def is_forbidden() -> bool:
    return bool(settings.STAFF_READING == "never")


def needs_consent() -> bool:
    return bool(settings.STAFF_READING == "consent")


def check_readable(reader: User, scope: Scope) -> None:
    """Raises `PrivacyError` if no reason and no consent would let this person read this."""
    if is_forbidden():
        raise PrivacyError(_("This installation does not let staff read people's messages."))
    permission = "privacy.export_user" if scope.export_of else "privacy.read_content"
    if not (reader.is_staff and reader.has_perm(permission)):
        raise PrivacyError(_("You do not have the permission to read this."))
    if scope.case:
        if not SubjectRequest.objects.filter(pk=scope.case, answered_on=None).exists():
            raise PrivacyError(_("This request has been answered, so nothing more can be read for it."))
    elif not (scope.conversation and Conversation.objects.filter(pk=scope.conversation, temporary=False)):
        raise PrivacyError(_("This can be read only for an open request in the register."))


def _unexpired(reader: User, scope: Scope) -> QuerySet[ReadingPermit]:
    permits = ReadingPermit.objects.filter(reader=reader, expires_at__gt=timezone.now(), **asdict(scope))
    return permits.order_by("-created_at")


def valid_permit(reader: User, scope: Scope) -> ReadingPermit | None:
    """Follows the setting as it is now, whatever it was when the permit was asked for."""
    check_readable(reader, scope)
    granted = _unexpired(reader, scope).filter(status=Status.GRANTED)
    return (granted.exclude(decided_by=None) if needs_consent() else granted).first()


def latest_permit(reader: User, scope: Scope) -> ReadingPermit | None:
    return _unexpired(reader, scope).first()


@transaction.atomic
def ask(reader: User, scope: Scope, reason: str) -> ReadingPermit:
    """A second click gives the first permit."""
    User.objects.select_for_update(no_key=True).filter(pk=reader.pk).first()
    waiting = _unexpired(reader, scope).filter(status=Status.WAITING).first() if needs_consent() else None
    if permit := valid_permit(reader, scope) or waiting:
        return permit
    permit = ReadingPermit.objects.create(
        reader=reader,
        conversation=scope.conversation,
        case_id=scope.case,
        export_of_id=scope.export_of,
        reason=reason,
        status=Status.WAITING if needs_consent() else Status.GRANTED,
        expires_at=timezone.now() + (timedelta(days=WAITING_DAYS) if needs_consent() else _valid_for()),
    )
    Actor(Channel.ADMIN, reader).record(Action.ASK_TO_READ, permit=str(permit.pk))
    return permit


@transaction.atomic
def decide(colleague: User, pk: UUID, *, consents: bool) -> None:
    permit = ReadingPermit.objects.select_for_update().filter(pk=pk).first()
    if permit is None or permit.status != Status.WAITING or permit.has_expired:
        raise PrivacyError(_("This permit is no longer waiting for consent."))
    if permit.reader_id == colleague.pk:
        raise PrivacyError(_("Someone else has to decide this, since you asked for it."))
    permit.status, permit.decided_by = Status.GRANTED if consents else Status.REFUSED, colleague
    if consents:
        permit.expires_at = timezone.now() + _valid_for()
    else:
        permit_refused.record(permit=pk)
    permit.save()
    action = Action.CONSENT if consents else Action.REFUSE_READING
    Actor(Channel.ADMIN, colleague).record(action, permit=str(pk))


@decision("permit_refused")
def permit_refused(permit: UUID) -> None:
    ReadingPermit.objects.filter(pk=permit).update(status=Status.REFUSED)


def _valid_for() -> timedelta:
    return timedelta(hours=VALID_HOURS)


def used_on(user: UUID) -> QuerySet[ReadingPermit]:
    readings = AuditEntry.objects.filter(subject=user, detail__has_key="permit")
    used = {detail["permit"] for detail in readings.values_list("detail", flat=True)}
    return ReadingPermit.objects.filter(pk__in=used)


def erase(user: UUID) -> None:
    """A reason for reading someone's data may well name them. That of someone else's case stays."""
    used = used_on(user).filter(case=None).values("pk")
    theirs = Member.objects.filter(user=user).values("conversation")
    about = Q(pk__in=used) | Q(conversation__in=theirs) | Q(case__user=user) | Q(export_of=user)
    ReadingPermit.objects.filter(Q(reader=user) | about).delete()
    ReadingPermit.objects.filter(decided_by=user).update(decided_by=None)


def expire() -> None:
    old = ReadingPermit.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS))
    old.exclude(reader__in=User.objects.preserved()).delete()
