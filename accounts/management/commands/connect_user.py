from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from accounts.management.base import InstallationCommand, find_user
from accounts.sso.config import is_subject
from accounts.sso.identities import connect


class Command(InstallationCommand):
    help = "Lets an identity at the single sign-on provider sign in to an existing account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name or an e-mail address")
        parser.add_argument("subject", help="the provider's id for that person (the `sub` claim)")

    def handle(self, *, name: str, subject: str, **_: Any) -> None:
        if not settings.OIDC:
            raise CommandError("There is no provider: set STEADYCHAT_OIDC_ISSUER first.")
        if not is_subject(subject):
            raise CommandError("That cannot be a subject: it is empty, too long or not printable.")
        user = find_user(name)
        if (owner := connect(user, subject)) != user:
            raise CommandError(f"That identity is connected to {owner.username} already.")
        self.stdout.write(f"Connected {user.username}.")
