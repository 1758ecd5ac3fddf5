import re
import sys
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from accounts import administrators
from accounts.management.base import InstallationCommand
from accounts.models import User


class Command(InstallationCommand):
    help = "Creates an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--email", default="")
        parser.add_argument("--admin", action="store_true", help="give it every permission")
        parser.add_argument(
            "--password-stdin", action="store_true", help="read its password from standard input"
        )

    def handle(self, *, name: str, email: str, admin: bool, password_stdin: bool, **_: Any) -> None:
        name, email = (text.encode(errors="replace").decode() for text in (name, email))
        user = User(username=name, email=email, is_staff=admin, is_superuser=admin)
        user.set_password(_read_password(user) if password_stdin else None)
        try:
            user.full_clean(exclude=["username_key"])
        except ValidationError as error:
            field, problems = next(iter(error.message_dict.items()))
            raise CommandError(f"{field}: {problems[0]}") from None
        user.save()
        self.stdout.write(f"Created {user.username}.")
        if missing := administrators.what_is_missing():
            self.stdout.write(missing)


def _read_password(user: User) -> str:
    password = sys.stdin.buffer.readline().decode(errors="surrogateescape").rstrip("\r\n")
    if re.search("[\x00\ud800-\udfff]", password):
        raise CommandError("This password holds bytes that cannot be typed into the sign-in form.")
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise CommandError(error.messages[0]) from None
    return password
