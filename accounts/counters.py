"""Counts of attempts to sign in. allauth keeps them in the cache, under the limits in the settings."""

from collections.abc import Callable

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from allauth.core.internal.ratelimit import consume
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User, username_key


def hash_cache_key(key: str, prefix: str, version: int) -> str:
    """allauth's cache keys spell out network addresses and users' ids, which no store should keep."""
    return f"{prefix}:{salted_hmac('accounts.counters', f'{version}:{key}', algorithm='sha256').hexdigest()}"


def password_key(login: str) -> str:
    return f"password:{username_key(login)}"


def _account_key(user: User) -> str:
    return f"account:{user.pk}"


def count_guess(request: HttpRequest, user: User) -> Callable[[], None] | None:
    """Counts against the account, whatever was typed. Returns the undoing, or None if it is locked."""
    attempt = consume(request, app="allauth.account", action="login_failed", key=_account_key(user))
    return attempt.rollback if attempt else None


def count_password(request: HttpRequest) -> Callable[[], None]:
    """Counts against the IP address before the check, so that parallel guesses do. Returns the undoing."""
    if attempt := consume(request, app="allauth.account", action="wrong_password"):
        undo: Callable[[], None] = attempt.rollback
        return undo
    raise get_adapter().validation_error("too_many_login_attempts")


def may_mail(request: HttpRequest, address: str) -> bool:
    return all(
        ratelimit.consume(request, action=action, key=address.casefold())
        for action in ("reset_password", "reset_mail")
    )


def may_mail_confirmation(request: HttpRequest, user: User) -> bool:
    return bool(ratelimit.consume(request, action="confirmation_mail", user=user))


def lift_lockout(user: User) -> None:
    """Wrong two-factor codes stay counted, or whoever can reset the password could go on guessing them."""
    logins = filter(None, (user.username_key, user.email, user.unconfirmed_email))
    for key in (_account_key(user), *map(password_key, logins)):
        ratelimit.clear(HttpRequest(), action="login_failed", key=key)


def forget(user: User) -> None:
    """Drops the counts that are about this user, and nobody else's."""
    lift_lockout(user)
    for action, key in (
        ("confirmation_mail", None),
        ("login_failed", f"mfa-auth-user-{user.pk}"),
        ("reset_mail", user.email.casefold()),
        ("reauthenticate", None),
        ("change_password", None),
    ):
        ratelimit.clear(HttpRequest(), action=action, key=key, user=user)
