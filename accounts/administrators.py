"""Whether anybody can open the admin."""

from django.conf import settings

from accounts import first_run
from accounts.models import User
from accounts.sso.identities import is_connected


def what_is_missing() -> str:
    """Says what the operator has to do, or nothing if an administrator can sign in."""
    admins = list(
        User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("date_joined")
    )
    if any(map(_can_sign_in, admins)):
        return ""
    if admins:
        name = admins[0].username
        command = f"connect_user {name} SUBJECT" if settings.SSO_ONLY else f"changepassword {name}"
        return f"No administrator can sign in: run `steadychat {command}`."
    if first_run.link_works():
        return "There is no administrator yet: open the link that `steadychat serve` prints."
    options = "--admin" if settings.SSO_ONLY else "--admin --password-stdin"
    return f"There is no active administrator: run `steadychat add_user NAME {options}`."


def _can_sign_in(user: User) -> bool:
    has_password = bool(user.password) and user.has_usable_password()
    return (has_password and not settings.SSO_ONLY) or is_connected(user)
