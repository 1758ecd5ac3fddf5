from typing import Any

from django.core.management import CommandParser

from accounts.management.base import InstallationCommand, find_user
from accounts.models import Token


class Command(InstallationCommand):
    help = "Prints a new API token for a user. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name or an e-mail address")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(Token.issue(find_user(name), "Made on the command line"))
