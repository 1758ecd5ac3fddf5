import base64
import secrets

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.dispatch import Signal

from accounts import sealing
from accounts.models import User

turned_off = Signal()  # by someone other than the `user`


class TwoFactorAdapter(DefaultMFAAdapter):
    def get_totp_label(self, user: User) -> str:
        return user.username

    def encrypt(self, text: str) -> str:
        return sealing.seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        """What another secret key sealed becomes a secret that nobody knows, so that no code fits."""
        return sealing.unseal(encrypted_text) or base64.b32encode(secrets.token_bytes(20)).decode()


def is_on(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user).exists())


def turn_off(user: User) -> bool:
    """Returns whether it was on."""
    if was_on := bool(Authenticator.objects.filter(user=user).delete()[0]):
        turned_off.send(User, user=user)
    return was_on


def locked_out() -> list[str]:
    """The names of those whose secret was sealed under another secret key."""
    apps = Authenticator.objects.filter(type=Authenticator.Type.TOTP).values_list("user__username", "data")
    return sorted(name for name, data in apps if sealing.unseal(data["secret"]) is None)
