from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.management.base import InstallationCommand, find_user
from accounts.tokens.actions import MOST_DAYS, NAME_CHARACTERS, make_token


class Command(InstallationCommand):
    help = "Prints a new API token for a user. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name or an e-mail address")
        parser.add_argument("--label", default="Made on the command line", help="its name in their settings")
        parser.add_argument("--days", type=int, help="until it expires (default: it never does)")

    def handle(self, *, name: str, label: str, days: int | None, **_: Any) -> None:
        if days is not None and not 1 <= days <= MOST_DAYS:
            raise CommandError(f"--days must be from 1 to {MOST_DAYS}.")
        if not (label.isprintable() and 1 <= len(label) <= NAME_CHARACTERS):
            raise CommandError(f"--label must be 1 to {NAME_CHARACTERS} printable characters.")
        if not (user := find_user(name)).is_active:
            raise CommandError(f"{user.username} is deactivated, so a token would not work.")
        self.stdout.write(make_token(user, label, days)[1])
