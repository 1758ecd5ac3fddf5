from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from privacy.management.base import PrivacyCommand, progress_bar
from privacy.move.arrival import import_instance


class Command(PrivacyCommand):
    help = "Fills a new installation from a ZIP file that `export_instance` wrote."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("archive", type=Path, metavar="FILE.zip")

    def handle(self, *, archive: Path, **_: Any) -> None:
        with progress_bar("Importing") as on_progress:
            notes = import_instance(archive, on_progress)
        self.stdout.write("\n".join([f"Imported {archive}.", *notes]))
