from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from privacy.audit import COMMAND
from privacy.backup.making import make_backup
from privacy.management.base import PrivacyCommand, progress_bar


class Command(PrivacyCommand):
    help = "Writes the database and the files to one file, for `restore`. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--output", type=Path, required=True, metavar="FILE")

    def handle(self, *, output: Path, **_: Any) -> None:
        with progress_bar("Backing up") as on_progress:
            notes = make_backup(output, COMMAND, on_progress)
        self.stdout.write("\n".join([f"Wrote and verified {output}.", *notes]))
