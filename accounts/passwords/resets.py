"""A reset link is signed, not stored. It dies when its user's password, address or rights change."""

from threading import Thread
from uuid import UUID

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm, SetPasswordForm
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import HttpRequest

from accounts import mail
from accounts.links import secret_link
from accounts.models import User


class _Keys(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        rights = (user.is_staff, user.is_superuser, sorted(user.get_all_permissions()))
        return f"{super()._make_hash_value(user, timestamp)}{rights}"


def hours() -> int:
    return int(settings.PASSWORD_RESET_TIMEOUT // 3600)


def link_for(request: HttpRequest, user: User) -> str:
    return secret_link(request, "choose-password", f"{user.pk.hex}.{_Keys().make_token(user)}")


def owner_of(key: str) -> User | None:
    pk, _, signature = key.partition(".")
    try:
        user = User.objects.filter(pk=UUID(pk), is_active=True).first()
    except ValueError:
        return None
    return user if _Keys().check_token(user, signature) else None


def mail_links(request: HttpRequest, address: str) -> None:
    """Sends in the background, or the wait would tell a stranger that the address has an account."""
    for user in PasswordResetForm().get_users(address):
        assert isinstance(user, User)
        message = mail.compose(
            "reset", user.email, name=user.username, link=link_for(request, user), hours=hours()
        )
        Thread(target=mail.send, args=[message]).start()


@transaction.atomic
def choose_password(key: str, form: "SetPasswordForm[User]") -> bool:
    """Signs nobody in, so two-factor codes still apply. Returns False if the link was used meanwhile."""
    User.objects.select_for_update(no_key=True).filter(pk=form.user.pk).first()
    if not owner_of(key):
        return False
    form.save(commit=False).save(update_fields=["password"])
    return True
