"""A reset link is signed, not stored. It dies when its user's password, address or rights change.

One that a member of staff made also dies when their own access ends, or their rights change.
"""

from uuid import UUID

from django.contrib.auth.forms import PasswordResetForm, SetPasswordForm
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest

from accounts import mail
from accounts.links import hours, secret_link
from accounts.models import User

link_made_by_staff = Signal()  # with the `user` whose password it resets


class _Keys(PasswordResetTokenGenerator):
    def __init__(self, maker: User | None) -> None:
        super().__init__()
        self.maker = maker

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        maker = f"{self.maker.pk}{self.maker.is_active}{_access_of(self.maker)}" if self.maker else ""
        return f"{super()._make_hash_value(user, timestamp)}{_access_of(user)}{maker}"


def _access_of(user: User) -> str:
    rights = (user.is_staff, user.is_superuser, sorted(user.get_all_permissions()))
    return f"{rights}{user.access_ended_at or ''}"


def link_for(request: HttpRequest, user: User, maker: User | None = None) -> str:
    if maker:
        link_made_by_staff.send(User, user=user)
    key = f"{user.pk.hex}.{_Keys(maker).make_token(user)}"
    return secret_link(request, "choose-password", f"{key}.{maker.pk.hex}" if maker else key)


def owner_of(key: str) -> User | None:
    pk, _, rest = key.partition(".")
    signature, _, maker_pk = rest.partition(".")
    try:
        user = User.objects.get(pk=UUID(pk), is_active=True)
        maker = User.objects.get(pk=UUID(maker_pk)) if maker_pk else None
    except (ValueError, User.DoesNotExist):
        return None
    return user if _Keys(maker).check_token(user, signature) else None


def mail_links(request: HttpRequest, address: str) -> None:
    """Sends in the background, or the wait would tell a stranger that the address has an account."""
    for user in PasswordResetForm().get_users(address):
        assert isinstance(user, User)
        message = mail.compose(
            "reset", user.email, name=user.username, link=link_for(request, user), hours=hours()
        )
        mail.send_in_background(message)


@transaction.atomic
def choose_password(key: str, form: "SetPasswordForm[User]") -> bool:
    """Signs nobody in, so two-factor codes still apply. Returns False if the link was used meanwhile."""
    User.objects.select_for_update(no_key=True).filter(pk=form.user.pk).first()
    if not owner_of(key):
        return False
    form.save(commit=False).save(update_fields=["password"])
    return True
