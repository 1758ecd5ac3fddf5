"""The child process that downloads and converts a model, unless that has been done."""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from functools import partial
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from huggingface_hub import cached_assets_path
from huggingface_hub.errors import HFValidationError

from providers.base import ProviderError
from providers.local.checkpoint import Architecture, missing_files, unsupported
from providers.local.conversion import convert, graph_path
from providers.local.download import download, find_cached
from providers.local.parent import Parent
from providers.local.protocol import Installed, Progress
from providers.local.quantisation import Quantisation

PROGRESS_FILE = "progress.json"

NOT_FOUND = "The embedded model is neither a folder nor a Hugging Face repository. Check its name."
NOT_STORED = (
    "The embedded model's files could not be read or written. "
    "Check that the server's Hugging Face cache is writable and has room, then try again."
)
DAMAGED = "The embedded model's files are damaged. Delete them, so that they can be fetched again."


class Installer:
    def __init__(self, model: str, on_progress: Callable[[Progress], None]) -> None:
        self._model = model
        self._name = Path(model).name
        self._folder = _as_folder(model)
        self._on_progress = on_progress
        self._last: Progress | None = None
        self._last_at = 0.0
        self._checkpoint = self._find()  # first, so that a malformed name leaves nothing behind
        self._assets = self._make_assets_folder()

    def install(self) -> Installed:
        # Without the lock when all is there, so that the cache may be read-only.
        if self._checkpoint and (graph := graph_path(self._assets, self._checkpoint)).exists():
            return Installed(self._checkpoint, graph)
        with self._locked():
            checkpoint = _checked(self._find() or self._download())
            graph = graph_path(self._assets, checkpoint)
            if not graph.exists():
                convert(checkpoint, graph, Quantisation(), partial(self._report, "Converting"))
        return Installed(checkpoint, graph)

    def _find(self) -> Path | None:
        return _checked(self._folder) if self._folder else find_cached(self._model)

    def _download(self) -> Path:
        self._report("Downloading", 0)
        return download(self._model, partial(self._report, "Downloading"))

    def _make_assets_folder(self) -> Path:
        namespace = self._model
        if self._folder:
            namespace = f"folder--{hashlib.sha256(bytes(self._folder)).hexdigest()[:16]}"
        try:
            return cached_assets_path("steadychat", namespace, "onnx")
        except ValueError as error:  # a file is in the way
            raise NotADirectoryError from error

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self._assets / "install.lock")
        self._wait_for(lock)
        try:
            yield
        finally:
            (self._assets / PROGRESS_FILE).unlink(missing_ok=True)
            lock.release()

    def _wait_for(self, lock: BaseFileLock) -> None:
        """While another process does the work, passes its progress on as our own."""
        board, seen = self._assets / PROGRESS_FILE, None
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.25)
            except Timeout:
                with suppress(FileNotFoundError, ValueError):  # not written yet, or half written
                    if (written := (board.stat().st_mtime_ns, board.read_text())) != seen:
                        seen = written
                        self._on_progress(Progress(*json.loads(written[1])))

    def _report(self, activity: str, fraction: float) -> None:
        progress = Progress(f"{activity} {self._name}", round(fraction, 2))
        # An unchanged figure is repeated now and then, as proof that a slow download still moves.
        if progress != self._last or time.monotonic() - self._last_at > 1:
            self._last, self._last_at = progress, time.monotonic()
            (self._assets / PROGRESS_FILE).write_text(json.dumps(astuple(progress)))
            self._on_progress(progress)


def _as_folder(model: str) -> Path | None:
    path = Path(model).expanduser()
    return path.resolve() if path.is_dir() else None


def _checked(checkpoint: Path) -> Path:
    missing = missing_files(checkpoint)
    if "config.json" not in missing:
        Architecture.read(checkpoint)
    if missing:
        raise unsupported(f"it has no {missing[0]}")
    return checkpoint


def _explain(error: Exception) -> ProviderError:
    match error:
        case ProviderError():
            return error
        case HFValidationError():
            return ProviderError("model_not_found", NOT_FOUND)
        case OSError():
            return ProviderError("model_storage_failed", NOT_STORED)
        case _:
            return ProviderError("model_damaged", DAMAGED)


def main(parent: Parent, model: str) -> None:
    try:
        parent.send(Installer(model, parent.send).install())
    except Exception as error:
        # The cause may name paths, so only the server's terminal gets it.
        print(f"Installing the embedded model failed: {error.__cause__ or error!r}", file=sys.stderr)
        parent.send(_explain(error))
