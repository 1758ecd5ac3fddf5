"""Processes with different keys would sign each other's users out, so the database knows the right one."""

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.models import Installation
from plumbing.journal.decisions import decision


def _fingerprint() -> str:
    return salted_hmac("accounts.secret_key", "", algorithm="sha256").hexdigest()


def verify() -> None:
    """The first process to ask decides."""
    if not Installation.load().secret_key_fingerprint:
        Installation.objects.filter(secret_key_fingerprint="").update(secret_key_fingerprint=_fingerprint())
    if Installation.load().secret_key_fingerprint != _fingerprint():
        raise ImproperlyConfigured(
            "This process's secret key is not the installation's: give every machine the same "
            "STEADYCHAT_SECRET_KEY, or run `adopt_secret_key` if you meant to change it."
        )


@transaction.atomic
def adopt() -> None:
    Installation.objects.update_or_create(pk=1, defaults={"secret_key_fingerprint": _fingerprint()})
    key_changed.record(fingerprint=_fingerprint())


@decision("secret_key_changed")
def key_changed(fingerprint: str) -> None:
    Installation.objects.update(secret_key_fingerprint=fingerprint)
