"""What the product's commands have in common."""

import contextlib
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError

from accounts import secret_key
from accounts.models import User
from accounts.schema import is_migrated


class InstallationCommand(BaseCommand):
    """A command that needs a migrated database, and that database's own secret key."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not is_migrated():
            raise CommandError("The database is not up to date: run `migrate` first.")
        secret_key.verify()
        return super().execute(*args, **options)


def find_user(name: str) -> User:
    """By user name, e-mail address or id, in any letter case."""
    name = name.encode(errors="replace").decode().strip()
    with contextlib.suppress(ValueError, User.DoesNotExist):
        return User.objects.get(pk=UUID(name))
    addresses = User.objects.exclude(email="").values_list("pk", "email").iterator()
    by_address = [pk for pk, email in addresses if email.casefold() == name.casefold()]
    match list(User.objects.named(name) | User.objects.filter(pk__in=by_address)):
        case [user]:
            return user
        case []:
            raise CommandError(f"No user has the name or e-mail address {name!r}.")
        case users:
            ids = ", ".join(sorted(f"{user.username} ({user.pk})" for user in users))
            raise CommandError(f"{name!r} could be any of {ids}: give the id instead.")
