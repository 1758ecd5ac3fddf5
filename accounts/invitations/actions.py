import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Invitation, Token, User

USUAL_DAYS = 7
MOST_DAYS = 90


@transaction.atomic
def invite(inviter: User, email: str, days: int, groups: Iterable[Group] = ()) -> tuple[Invitation, str]:
    """Returns it with its key, which cannot be had again."""
    key = secrets.token_urlsafe(32)
    invitation = Invitation.objects.create(
        digest=Token.hash(key),
        email=email.lower(),
        inviter=inviter,
        expires_at=timezone.now() + timedelta(days),
    )
    invitation.groups.set(groups)
    return invitation, key


def still_open() -> QuerySet[Invitation]:
    """One gives no more than its maker still may, or a demoted superuser could come back through it."""
    into_groups = Exists(Invitation.groups.through.objects.filter(invitation=OuterRef("pk")))
    return Invitation.objects.filter(
        Q(inviter__is_superuser=True) | ~into_groups,
        expires_at__gt=timezone.now(),
        inviter__is_active=True,
        inviter__is_staff=True,
    )


def find(key: str) -> Invitation | None:
    return still_open().filter(digest=Token.hash(key)).first()


@transaction.atomic
def accept(invitation: Invitation, newcomer: User) -> bool:
    """Saves the user, unless someone else has just used the invitation."""
    if not still_open().select_for_update(of=["self"]).filter(pk=invitation.pk):
        return False
    if not newcomer.email and not User.objects.has_address(invitation.email):
        newcomer.email = invitation.email
    newcomer.save()
    newcomer.groups.set(invitation.groups.all())
    invitation.delete()
    return True
