from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.management.base import InstallationCommand, find_user
from accounts.models import Token


class Command(InstallationCommand):
    help = "Prints a new API token for a user. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name or an e-mail address")

    def handle(self, *, name: str, **_: Any) -> None:
        if not (user := find_user(name)).is_active:
            raise CommandError(f"{user.username} is deactivated, so a token would not work.")
        self.stdout.write(Token.issue(user, "Made on the command line"))
