"""Writes a checkpoint's graph to disk, so that it is either all there or not there."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from providers.local.checkpoint import Architecture, list_tensors, weight_files
from providers.local.quantisation import Quantisation

VERSION = 1  # raise it whenever the same checkpoint would give a different graph


def graph_path(assets: Path, checkpoint: Path) -> Path:
    return assets / f"{_revision(checkpoint)}-v{VERSION}" / "model.onnx"


def convert(
    checkpoint: Path, graph: Path, quantisation: Quantisation, on_progress: Callable[[float], None]
) -> None:
    """The graph is written after its weights, so it marks a finished conversion. Needs the model's lock."""
    from providers.local.graph import (
        WEIGHTS_FILE,  # most starts never need onnx
        LlamaGraph,  # most starts never need onnx
    )

    architecture, tensors = Architecture.read(checkpoint), list_tensors(checkpoint)
    graph.parent.mkdir(exist_ok=True)
    with _written_atomically(graph.with_name(WEIGHTS_FILE)) as file:
        model = LlamaGraph(architecture, tensors, quantisation, file).build(on_progress)
    with _written_atomically(graph) as file:
        file.write(model.SerializeToString())
    on_progress(1)


def _revision(checkpoint: Path) -> str:
    """A snapshot in the hub's cache is named after its commit. Any other folder can change in place."""
    if checkpoint.parent.name == "snapshots" and checkpoint.parent.parent.name.startswith("models--"):
        return checkpoint.name
    stats = [path.stat() for path in (checkpoint / "config.json", *weight_files(checkpoint))]
    return hashlib.sha256(str([(stat.st_size, stat.st_mtime_ns) for stat in stats]).encode()).hexdigest()[:16]


@contextmanager
def _written_atomically(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_suffix(".partial")  # one fixed name, so the next try overwrites a killed one's
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
