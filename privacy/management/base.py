"""What the privacy commands have in common."""

import contextlib
import os
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError
from tqdm import tqdm

from accounts.management.base import InstallationCommand
from privacy.progress import OnProgress


class PrivacyCommand(InstallationCommand):
    def execute(self, *args: Any, **options: Any) -> str | None:
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleaned up
        try:
            return super().execute(*args, **options)
        finally:
            signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears when it is whole, or not at all, and only its owner can read it."""
    try:
        if path.exists() and not path.is_file():
            raise CommandError(f"Cannot write {path}: it is not a file.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".steadychat-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output.fileno())
            draft.replace(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None


@contextlib.contextmanager
def progress_bar(description: str) -> Iterator[OnProgress]:
    """It draws only on a terminal."""
    with tqdm(desc=description, unit=" rows", disable=None, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
