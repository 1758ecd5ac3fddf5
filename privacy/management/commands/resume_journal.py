from typing import Any

from django.core.management import CommandError, CommandParser

from privacy.journal.loss import CANNOT_KNOW, resume_after_loss
from privacy.management.base import PrivacyCommand


class Command(PrivacyCommand):
    help = "Goes on without the latest journal, if that is lost."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--yes", action="store_true", help="confirm that there is no later copy")

    def handle(self, *, yes: bool, **_: Any) -> None:
        if not yes:
            raise CommandError(f"If this database comes from a backup, {CANNOT_KNOW}: add --yes to go on.")
        if not resume_after_loss():
            raise CommandError(
                "The journal lacks nothing that the database has seen, so nothing was changed."
            )
        self.stdout.write(
            f"The journal goes on from here. If this database comes from a backup, {CANNOT_KNOW}."
        )
