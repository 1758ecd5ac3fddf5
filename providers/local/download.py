"""Fetches a model into the Hugging Face cache."""

import io
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import constants, errors, snapshot_download, try_to_load_from_cache
from tqdm import tqdm

from providers.base import ProviderError
from providers.local.checkpoint import SHARD_INDEX, Architecture, missing_files, unsupported

SMALL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja", SHARD_INDEX]
WEIGHTS = ["model.safetensors", "model-*.safetensors"]


def find_cached(repository: str) -> Path | None:
    """The model's folder, if all of it is here. Makes no request."""
    config = try_to_load_from_cache(repository, "config.json")
    if isinstance(config, str) and not missing_files(Path(config).parent):
        return Path(config).parent
    return None


def download(repository: str, on_progress: Callable[[float], None]) -> Path:
    # With the default of 10 MiB between reports, a slow link looks like a dead one.
    constants.DOWNLOAD_CHUNK_SIZE = 256 * 1024
    folder = _fetch(repository, None, SMALL_FILES, lambda fraction: on_progress(0))
    if not (folder / "config.json").exists():
        raise unsupported("it has no config.json")
    Architecture.read(folder)  # refuses a model that cannot run, before its weights are fetched
    _fetch(repository, folder.name, WEIGHTS, on_progress)
    # The hub never resumes or removes what a killed download leaves behind.
    for leftover in folder.parent.parent.glob("blobs/*.incomplete"):
        leftover.unlink(missing_ok=True)
    return folder


def _fetch(
    repository: str, revision: str | None, files: list[str], on_progress: Callable[[float], None]
) -> Path:
    try:
        bar = _reporting_bar(on_progress)
        return Path(snapshot_download(repository, revision=revision, allow_patterns=files, tqdm_class=bar))
    except errors.RepositoryNotFoundError as error:
        message = f"Hugging Face has no public model {repository}. Check the name, or set HF_TOKEN."
        raise ProviderError("model_not_found", message) from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, not the network's
        message = (
            f"The model {repository} could not be downloaded. "
            "Check that the server can reach Hugging Face, then try again."
        )
        raise ProviderError("model_download_failed", message) from error


def _reporting_bar(on_progress: Callable[[float], None]) -> Any:
    """The hub reports progress only by drawing bars, so it gets one that draws nothing."""
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed process can leak
    furthest = 0.0  # the hub has two bars, for bytes received and bytes written

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*arguments, **options)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            if self.unit == "B" and self.total:
                furthest = max(furthest, min(self.n / self.total, 1))
                on_progress(furthest)

    return Bar
