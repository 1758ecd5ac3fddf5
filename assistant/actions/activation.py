"""Shutting an account out, and letting it in again."""

from django.db import transaction

from accounts import revocation
from accounts.models import User
from assistant.actions.catalog_changes import assistants_changed
from streams import actions as streams
from streams.models import StreamSession


@transaction.atomic
def deactivate(user: User) -> None:
    """Ends their sign-ins, tokens and unfinished replies, and withdraws the assistants that they shared."""
    _set_active(user, False)
    streams.fence(StreamSession.objects.filter(user=user))


@transaction.atomic
def reactivate(user: User) -> None:
    """Revives nothing, not even what a deactivation in the database or by release 0.1.0 left in place."""
    _set_active(user, True)


def _set_active(user: User, is_active: bool) -> None:
    user.is_active = is_active
    user.save(update_fields=["is_active"])
    revocation.end_access(user)
    assistants_changed(user.pk)
