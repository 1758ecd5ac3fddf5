from typing import Any

from django.core.management import BaseCommand

from privacy.table import as_markdown


class Command(BaseCommand):
    help = "Prints, as Markdown, what each model holds and what export, erasure and a move do with it."

    def handle(self, **_: Any) -> None:
        self.stdout.write(as_markdown())
