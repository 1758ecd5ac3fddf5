from typing import Any

from django.core.management import CommandParser

from accounts import two_factor
from accounts.management.base import InstallationCommand, find_user


class Command(InstallationCommand):
    help = "Turns off a user's two-factor codes, so that they can sign in and set them up again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name or an e-mail address")

    def handle(self, *, name: str, **_: Any) -> None:
        state = "are now" if two_factor.turn_off(user := find_user(name)) else "were already"
        self.stdout.write(f"Two-factor codes {state} off for {user.username}.")
