"""The child process that holds a loaded model and answers with it."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from providers.base import ProviderError
from providers.local.generation import Generation, Model
from providers.local.parent import Parent
from providers.local.protocol import Loaded
from providers.local.scheduler import Scheduler

NOT_LOADED = "The embedded model could not be loaded. Try again; if that fails, see the server's log."


def load(checkpoint: Path, graph: Path) -> Model:
    try:
        return Model.load(checkpoint, graph)
    except ProviderError:
        raise
    except Exception as error:
        print(f"Loading the embedded model failed: {error!r}", file=sys.stderr)
        with suppress(OSError):
            graph.unlink()  # in case it is damaged: the next try converts again
        raise ProviderError("model_load_failed", NOT_LOADED) from error


def main(parent: Parent, checkpoint: str, graph: str) -> None:
    try:
        model = load(Path(checkpoint), Path(graph))
    except ProviderError as error:
        parent.send(error)
        return
    scheduler = Scheduler(partial(Generation, model), parent.send)
    parent.on_command = scheduler.submit
    parent.send(Loaded())
    while True:
        scheduler.turn()
