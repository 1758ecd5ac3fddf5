"""The link that makes the first account. It works until an account exists, and never after."""

from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Installation, User


def is_pending() -> bool:
    return not Installation.objects.filter(has_had_accounts=True).exists()


def path() -> str:
    return f"{reverse('first-run')}?key={_key()}"


def accepts(key: str) -> bool:
    return constant_time_compare(key, _key())


def _key() -> str:
    """Derived, not stored, so that every process of an installation prints the same link."""
    return salted_hmac("accounts.first_run", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_admin(user: User) -> User:
    Installation.load()
    if not Installation.objects.filter(has_had_accounts=False).update(has_had_accounts=True):
        raise Http404
    user.is_staff = user.is_superuser = True
    user.save()
    return user
