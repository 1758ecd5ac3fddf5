"""The link that makes the first administrator. It works until there is one, and never after."""

from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Installation, User


def is_pending() -> bool:
    """Whether there has never been an account of any kind."""
    return not Installation.objects.filter(has_had_accounts=True).exists()


def link_works() -> bool:
    return not Installation.objects.filter(has_had_administrator=True).exists()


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
    if not Installation.objects.filter(has_had_administrator=False).update(has_had_administrator=True):
        raise Http404
    user.is_staff = user.is_superuser = True
    user.save()
    return user
