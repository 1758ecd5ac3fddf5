import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.management.base import find_user
from accounts.models import User
from privacy.audit import COMMAND
from privacy.auditing.refusals import record_refusal
from privacy.erasure.account import check_erasable, erase_user, open_requests
from privacy.erasure.rows import preview
from privacy.errors import PrivacyError
from privacy.management.base import PrivacyCommand


class Command(PrivacyCommand):
    help = "Erases a user and everything about them (GDPR Art. 17). It is safe while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name, an e-mail address or an id")
        parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")
        parser.add_argument("--dry-run", action="store_true", help="only show what would be erased")
        parser.add_argument("--last-admin", action="store_true", help="allow it for the last administrator")

    def handle(self, *, name: str, yes: bool, dry_run: bool, last_admin: bool, **_: Any) -> None:
        user = find_user(name)
        for kind, count in preview(user.pk).items():
            self.stdout.write(f"{count:>9,}  {kind.replace('_', ' ')}")
        try:
            check_erasable(user, COMMAND.channel, last_admin=last_admin)
        except PrivacyError:
            if not dry_run:
                record_refusal(COMMAND, user)
            raise
        for request in open_requests(user):
            self.stderr.write(
                f"Warning: this user has an open request, due on {request.due_on}: "
                f"{request.get_kind_display()}. It cannot be answered after the erasure."
            )
        if dry_run:
            self.stdout.write("Nothing was changed.")
            return
        if not yes:
            _confirm(user)
        receipt = erase_user(user.pk, COMMAND, last_admin=last_admin)
        self.stdout.write(f"Erased, and verified that nothing is left. The receipt is {receipt.pk}.")


def _confirm(user: User) -> None:
    if not sys.stdin.isatty():
        raise CommandError("There is no terminal to confirm on: add --yes.")
    name = user.username_key if user.being_erased else user.username
    try:
        typed = input(f"This cannot be undone. Type {name} to erase the account: ")
    except EOFError:
        typed = ""
    if user not in User.objects.named(typed.strip()):
        raise CommandError("That is not the user's name, so nothing was changed.")
