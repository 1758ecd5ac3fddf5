import contextlib
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.template import engines
from django.utils.translation import to_language, to_locale

from chatproject.languages import DOMAINS


class Command(BaseCommand):
    help = "Writes or updates a language's catalogues in STEADYCHAT_TRANSLATIONS, or compiles them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("language", help="such as de or pt-BR")
        parser.add_argument("--compile", action="store_true", help="offer it from the server's next start")

    def handle(self, *args: Any, language: str, **options: Any) -> None:
        if not re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z0-9]+)*", language):
            raise CommandError(f"{language!r} is not a language code, such as de or pt-BR.")
        locale = to_locale(to_language(language))
        folder = Path(settings.LOCALE_PATHS[0], locale, "LC_MESSAGES")
        # Django's commands search the current folder, and write beside the files that they find.
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            if options["compile"]:
                _compile(locale, folder)
                self.stdout.write("Compiled. Restart the server to offer the language.")
            else:
                _extract(locale)
                self.stdout.write(f"Translate the two .po files in {folder}, then run this with --compile.")


def _extract(locale: str) -> None:
    shutil.copytree(engines["django"].dirs[0], "templates")
    shutil.copy(Path(settings.STATICFILES_DIRS[0], "strings.js"), ".")
    for app in settings.OWN_APPS:
        skipped = shutil.ignore_patterns("__pycache__", "static", "templates")
        shutil.copytree(apps.get_app_config(app).path, app, ignore=skipped)
    for domain in DOMAINS:
        call_command("makemessages", locale=[locale], domain=domain, add_location="file", verbosity=0)


def _compile(locale: str, folder: Path) -> None:
    if not all((folder / f"{domain}.po").is_file() for domain in DOMAINS):
        raise CommandError(f"There are no catalogues in {folder}: run this without --compile first.")
    call_command("compilemessages", locale=[locale], verbosity=0)
