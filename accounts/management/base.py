"""What the product's commands have in common."""

import contextlib
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError
from django.db.models import QuerySet

from accounts import secret_key
from accounts.models import User
from accounts.schema import is_migrated
from plumbing.errors import DomainError


class InstallationCommand(BaseCommand):
    """A command that needs a migrated database, and that database's own secret key."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not is_migrated():
            raise CommandError("The database is not up to date: run `migrate` first.")
        secret_key.verify()
        try:
            return super().execute(*args, **options)
        except DomainError as error:
            raise CommandError(error.message) from None


def find_user(name: str) -> User:
    """By user name, confirmed e-mail address or id, in any letter case."""
    name = name.encode(errors="replace").decode().strip()
    with contextlib.suppress(ValueError, User.DoesNotExist):
        return User.objects.get(pk=UUID(name))
    match list(User.objects.named(name) | _with_address("email", name)):
        case [user]:
            return user
        case [] if claimants := _with_address("unconfirmed_email", name):
            raise CommandError(
                f"{name!r} is only an unconfirmed address of {_listed(claimants)}: "
                "give the id if you know that it is theirs."
            )
        case []:
            raise CommandError(f"No user has the name or e-mail address {name!r}.")
        case users:
            raise CommandError(f"{name!r} could be any of {_listed(users)}: give the id instead.")


def _with_address(field: str, address: str) -> QuerySet[User]:
    stored = User.objects.exclude(**{field: ""}).values_list("pk", field).iterator()
    return User.objects.filter(pk__in=[pk for pk, each in stored if each.casefold() == address.casefold()])


def _listed(users: Iterable[User]) -> str:
    return ", ".join(sorted(f"{user.username} ({user.pk})" for user in users))
