from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Token, User
from plumbing.errors import Forbidden, Invalid

MOST_TOKENS = 100
NAME_CHARACTERS = 100
USUAL_DAYS = 90
MOST_DAYS = 3650


@transaction.atomic
def make_token(user: User, name: str, days: int | None) -> tuple[Token, str]:
    """Returns it with its secret. Without `days` it never expires."""
    # A request that began before a password reset must not leave a token after it.
    unchanged = User.objects.filter(pk=user.pk, is_active=True, access_ended_at=user.access_ended_at)
    if not unchanged.select_for_update(no_key=True):
        raise Forbidden(_("Your sign-in has ended. Sign in again."))
    if user.tokens.count() >= MOST_TOKENS:
        problem = _("An account can have %(most)d tokens. Revoke one first.")
        raise Invalid(problem % {"most": MOST_TOKENS})
    secret = Token.issue(user, name, timezone.now() + timedelta(days) if days else None)
    return user.tokens.get(digest=Token.hash(secret)), secret


def revoke_token(user: User, token: UUID) -> bool:
    """Returns whether the user had it."""
    return bool(user.tokens.filter(pk=token).delete()[0])
