from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from privacy.audit import COMMAND, Action
from privacy.management.base import PrivacyCommand, progress_bar, writing
from privacy.move.departure import export_instance


class Command(PrivacyCommand):
    help = "Writes the whole installation to a ZIP file, for `import_instance`. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--output", type=Path, required=True, metavar="FILE.zip")

    def handle(self, *, output: Path, **_: Any) -> None:
        with writing(output) as file, progress_bar("Exporting") as on_progress:
            notes = export_instance(file, on_progress)
            COMMAND.record(Action.EXPORT_INSTANCE)
        self.stdout.write("\n".join([f"Wrote {output}.", *notes]))
