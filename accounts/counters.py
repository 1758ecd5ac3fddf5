"""Counts of attempts to sign in. allauth keeps them in the cache, under the limits in the settings."""

from collections.abc import Callable

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from allauth.core.internal.ratelimit import consume
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User, username_key


def disguise(key: str, prefix: str, version: int) -> str:
    """allauth's cache keys spell out network addresses and users' ids, which no store should keep."""
    return f"{prefix}:{salted_hmac('accounts.counters', f'{version}:{key}', algorithm='sha256').hexdigest()}"


def password_key(username: str) -> str:
    return f"password:{username_key(username)}"


def count_password(request: HttpRequest) -> Callable[[], None]:
    """Counts against the address before the check, so that guesses made at once do. Returns the undoing."""
    if attempt := consume(request, app="allauth.account", action="wrong_password"):
        undo: Callable[[], None] = attempt.rollback
        return undo
    raise get_adapter().validation_error("too_many_login_attempts")


def may_mail(request: HttpRequest, address: str) -> bool:
    return all(
        ratelimit.consume(request, action=action, key=address.casefold())
        for action in ("reset_password", "reset_mail")
    )


def forget(user: User) -> None:
    """Drops the counts that are about this user, and nobody else's."""
    for action, key in (
        ("login_failed", password_key(user.username)),
        ("login_failed", f"mfa-auth-user-{user.pk}"),
        ("reset_mail", user.email.casefold()),
        ("reauthenticate", None),
        ("change_password", None),
    ):
        ratelimit.clear(HttpRequest(), action=action, key=key, user=user)
