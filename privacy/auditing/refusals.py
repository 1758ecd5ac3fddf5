from datetime import timedelta

from django.utils import timezone

from accounts import restriction
from accounts.models import User
from privacy.audit import Action, Actor
from privacy.models import AuditEntry

ONE_ATTEMPT = timedelta(minutes=10)  # loading the refusal again within this time adds no entry


def record_refusal(actor: Actor, user: User, **detail: str) -> None:
    """An erasure of the user or of their words was refused. Call it outside the transaction that failed."""
    detail["obstacle"] = _obstacle(actor, user)
    recent = AuditEntry.objects.filter(subject=user, at__gt=timezone.now() - ONE_ATTEMPT)
    same = recent.filter(action=Action.REFUSE_ERASURE, channel=actor.channel, actor=actor.user)
    if not user.being_erased and detail not in same.values_list("detail", flat=True):
        actor.record(Action.REFUSE_ERASURE, user.pk, **detail)


def _obstacle(actor: Actor, user: User) -> str:
    if user.legal_hold:
        return "hold"
    if restriction.applies_to(user):
        return "restriction"
    if actor.user and user.is_superuser and not actor.user.is_superuser:
        return "superuser"
    admins = User.objects.filter(is_superuser=True, is_active=True)
    return "last_admin" if list(admins[:2]) == [user] else "own_account"
