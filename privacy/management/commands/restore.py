import signal
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from privacy.backup.restoring import restore
from privacy.management.base import progress_bar


class Command(BaseCommand):
    """It asks nothing of the present database, which may be missing or damaged."""

    help = "Replaces the stopped installation's data with a backup. What was deleted since then stays gone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path, metavar="FILE")
        parser.add_argument("--yes", action="store_true", help="confirm that the present data may go")
        parser.add_argument(
            "--journal", metavar="FOLDER", help="a copy of the latest journal, on a new machine"
        )
        parser.add_argument(
            "--without-journal", action="store_true", help="go on if the latest journal is lost"
        )

    def handle(
        self, *, backup: Path, yes: bool, journal: str | None, without_journal: bool, **_: Any
    ) -> None:
        if not yes:
            raise CommandError("A restore deletes everything that was written after the backup: add --yes.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleaned up
        with progress_bar("Restoring") as on_progress:
            notes = restore(backup, on_progress, journal=journal, without_journal=without_journal)
        self.stdout.write("\n".join(notes))
