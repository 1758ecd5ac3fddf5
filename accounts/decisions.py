"""What a restore must not give back to an account."""

from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import Group
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounts import revocation, secret_key  # noqa: F401 - they register their own decisions
from accounts.models import BrowserSession, Invitation, Token, User
from plumbing.journal import rows
from plumbing.journal.decisions import decision

UNKNOWN_SECRET = {"secret": "unknown"}  # it cannot be unsealed, so no code fits

rows.record_deletions(Token, Invitation, Group)
rows.record_changes(
    User, "is_active", "is_staff", "is_superuser", reset={"email": "", "unconfirmed_email": ""}
)
rows.record_relations(User.groups, User.user_permissions, Group.permissions)


@receiver(post_delete, sender=BrowserSession)
def note_sign_out(instance: BrowserSession, origin: object, **_: Any) -> None:
    """A query deletes sessions that have expired, or those that another decision covers."""
    if origin is instance and instance.user_id:
        signed_out.record(user=instance.user_id, digest=Token.hash(instance.session_key))


@decision("signed_out")
def signed_out(user: UUID, digest: str) -> None:
    for session in BrowserSession.objects.filter(user=user):
        if Token.hash(session.session_key) == digest:
            session.delete()


@receiver(post_delete, sender=SocialAccount)
def note_disconnection(instance: SocialAccount, **_: Any) -> None:
    identity_disconnected.record(user=instance.user_id)


@decision("identity_disconnected")
def identity_disconnected(user: UUID) -> None:
    SocialAccount.objects.filter(user=user).delete()


@receiver(post_save, sender=Authenticator)
def note_new_or_used_codes(instance: Authenticator, created: bool, **_: Any) -> None:
    if instance.type == Authenticator.Type.RECOVERY_CODES:
        authenticator_withdrawn.record(user=instance.user_id, type=instance.type)
    elif created:
        two_factor_turned_on.record(user=instance.user_id)


@receiver(post_delete, sender=Authenticator)
def note_removed_codes(instance: Authenticator, **_: Any) -> None:
    authenticator_withdrawn.record(user=instance.user_id, type=instance.type)


@decision("authenticator_withdrawn")
def authenticator_withdrawn(user: UUID, type: str) -> None:
    Authenticator.objects.filter(user=user, type=type).delete()


@decision("two_factor_turned_on")
def two_factor_turned_on(user: UUID) -> None:
    """The secret is lost, but a password alone must not open the account again."""
    if User.objects.filter(pk=user).exists():
        app = {"user_id": user, "type": Authenticator.Type.TOTP}
        Authenticator.objects.update_or_create(**app, defaults={"data": UNKNOWN_SECRET})
