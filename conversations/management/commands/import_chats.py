from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from accounts.management.base import InstallationCommand, find_user
from conversations.imports.importer import Progress, import_chats, tell_tabs
from conversations.imports.summary import ImportRefused, Summary


class Command(InstallationCommand):
    help = "Imports a user's conversations from a ChatGPT, Claude, Open WebUI or Steadychat export."
    _shown = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the user's name, e-mail address or id")
        parser.add_argument("file", type=Path, help="the export's ZIP file, or the JSON file inside it")
        parser.add_argument(
            "--owner",
            default="",
            metavar="ID",
            help="from an export of several people's chats, take those of the user with this id there",
        )

    def handle(self, *args: Any, name: str, file: Path, owner: str, **options: Any) -> None:
        user, progress = find_user(name), Progress(summary=Summary(name=file.name))
        try:
            with file.expanduser().open("rb") as export:
                if not export.seekable():
                    raise CommandError("An export cannot be read from a pipe. Save it as a file first.")
                import_chats(user, export, progress, lambda: self._show(progress), owner.strip())
        except ImportRefused as refusal:
            raise CommandError(refusal.message) from None
        finally:
            if progress.steps:
                tell_tabs([user.pk])
                self._report(progress.summary)
        if not (progress.summary.messages or progress.summary.already_here):
            raise CommandError("Nothing in this file could be imported.")

    def _show(self, progress: Progress) -> None:
        on_terminal = self.stderr.isatty()
        if progress.percent >= self._shown + (1 if on_terminal else 10):
            self._shown = progress.percent
            self.stderr.write(f"Importing: {progress.percent}%", str, "\r" if on_terminal else "\n")

    def _report(self, summary: Summary) -> None:
        lines = [f"Export: {summary.name!r}"]
        lines += [f"{label}: {count:,}" for label, count in summary.counts()]
        lines += [f"  {skipped.name!r}: {skipped.explanation}" for skipped in summary.skipped_names]
        for label, count, files in summary.files_by_problem():
            lines.append(f"{label}: {count:,}")
            lines += [f"  {file.name!r}" + (f" in {file.title!r}" if file.title else "") for file in files]
        lines += summary.notes()
        encoding = self.stdout.encoding or "utf-8"  # which may lack a title's characters
        self.stdout.write("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
