from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from accounts.management.base import find_user
from privacy.audit import COMMAND, Action
from privacy.export.archive import write_export
from privacy.management.base import PrivacyCommand, progress_bar, writing


class Command(PrivacyCommand):
    help = "Writes everything that is held about a user to a ZIP file (GDPR Art. 15 and 20)."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a user name, an e-mail address or an id")
        parser.add_argument("--output", type=Path, required=True, metavar="FILE.zip")

    def handle(self, *, name: str, output: Path, **_: Any) -> None:
        user = find_user(name)
        with writing(output) as file, progress_bar("Exporting") as on_progress:
            write_export(user.pk, file, on_progress)
            COMMAND.record(Action.EXPORT, user.pk)
        self.stdout.write(f"Wrote {output}.")
