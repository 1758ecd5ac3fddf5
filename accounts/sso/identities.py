"""Which identity at the provider belongs to which account."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from accounts.models import User
from accounts.sso.config import configured
from accounts.sso.groups import remove_mapped_groups


def is_connected(user: User) -> bool:
    return bool(
        settings.OIDC and SocialAccount.objects.filter(user=user, provider=configured().issuer).exists()
    )


def connect(user: User, subject: str) -> User:
    """Returns the identity's owner, who is someone else if it was taken."""
    identity = {"provider": configured().issuer, "uid": subject}
    owner: User = SocialAccount.objects.get_or_create(**identity, defaults={"user": user})[0].user
    return owner


@transaction.atomic
def disconnect(user: User) -> None:
    """The mapped groups go too, since the provider could never take them back."""
    if SocialAccount.objects.filter(user=user).delete()[0]:
        remove_mapped_groups(user)
