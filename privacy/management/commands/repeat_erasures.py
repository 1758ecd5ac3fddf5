from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from privacy.audit import COMMAND
from privacy.erasure.repeat import repeat_erasures
from privacy.management.base import PrivacyCommand


class Command(PrivacyCommand):
    help = "Erases again everyone in the erasure ledger. Run it after restoring a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--ledger", type=Path, metavar="FILE", help="instead of STEADYCHAT_ERASURE_LEDGER"
        )

    def handle(self, *, ledger: Path | None, **_: Any) -> None:
        listed, erased = repeat_erasures(COMMAND, ledger)
        self.stdout.write(f"Ids in the ledger: {listed}. Erasures repeated or finished: {erased}.")
