"""A model's one home in the server: it prepares the model and routes replies to its engine."""

import asyncio
import itertools
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import PurePath

import structlog

from providers.base import ProviderError
from providers.events import Event, Finish
from providers.local.child import Child
from providers.local.protocol import Cancel, Installed, Loaded, Output, Progress, Start
from providers.local.terminal import TerminalProgress
from providers.prompt import Request

PROGRESS_INTERVAL = 0.5
SILENCE_LIMIT = 90.0  # seconds that a preparation may go without progress

log = structlog.get_logger(__name__)


class Host:
    """Lives until its first failure. Its own thread does the waiting, so it belongs to no event loop."""

    def __init__(self, model: str) -> None:
        self.failure: ProviderError | None = None
        self._model = model
        self._name = PurePath(model).name
        self._progress = Progress(f"Loading {self._name}")
        self._settled: Future[None] = Future()
        self._settled.set_running_or_notify_cancel()  # from here on, no waiter can cancel it
        self._engine: Child
        self._reply_ids = itertools.count()
        self._listeners: dict[int, Callable[[Event | ProviderError], object]] = {}
        threading.Thread(target=self._supervise, name="embedded-model", daemon=True).start()

    async def preparation(self) -> AsyncGenerator[Progress, None]:
        """Yields what has changed until the model is loaded."""
        if not self._settled.done():
            settled = asyncio.wrap_future(self._settled)
            shown = None
            try:
                while not settled.done():
                    if self._progress != shown:
                        yield (shown := self._progress)
                    await asyncio.wait([settled], timeout=PROGRESS_INTERVAL)
            finally:
                settled.cancel()
        self._raise_failure()

    async def generate(self, request: Request) -> AsyncGenerator[Event, None]:
        reply = next(self._reply_ids)
        events: asyncio.Queue[Event | ProviderError] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        self._listeners[reply] = lambda event: loop.call_soon_threadsafe(events.put_nowait, event)
        try:
            self._raise_failure()  # only once listening, so that no failure falls between the two
            self._engine.send(Start(reply, request))
            event = None
            while not isinstance(event, Finish):
                event = await events.get()
                if isinstance(event, ProviderError):
                    raise ProviderError(event.code, event.message)
                yield event
        finally:
            del self._listeners[reply]
            self._engine.send(Cancel(reply))

    def _raise_failure(self) -> None:
        if self.failure:
            raise ProviderError(self.failure.code, self.failure.message)

    def _supervise(self) -> None:
        try:
            self._run()
        except ProviderError as error:
            self._fail(error)
        except Exception:
            log.exception("embedded_model_not_started", model=self._name)
            message = "The embedded model could not be started. The server's log has the reason."
            self._fail(ProviderError("model_load_failed", message))

    def _run(self) -> None:
        with Child("installer", self._model) as installer:
            installed = self._follow(installer)
        assert isinstance(installed, Installed)
        self._progress = Progress(f"Loading {self._name}")
        with Child("engine", str(installed.checkpoint), str(installed.graph)) as self._engine:
            self._follow(self._engine)
            log.info("embedded_model_loaded", model=self._name)
            self._settled.set_result(None)
            while isinstance(output := self._engine.receive(), Output):
                self._deliver(output.reply, output.event)
            raise TypeError(f"The engine sent {type(output).__name__} out of turn")

    def _follow(self, child: Child) -> Installed | Loaded | Output:
        with TerminalProgress() as terminal:
            while isinstance(report := child.receive(SILENCE_LIMIT), Progress):
                self._progress = report
                terminal.show(report)
        return report

    def _deliver(self, reply: int, event: Event | ProviderError) -> None:
        if listener := self._listeners.get(reply):
            with suppress(RuntimeError):  # its event loop has closed
                listener(event)

    def _fail(self, error: ProviderError) -> None:
        self.failure = error
        if not self._settled.done():
            self._settled.set_result(None)
        for reply in list(self._listeners):
            self._deliver(reply, error)
        log.error("embedded_model_failed", model=self._name, code=error.code, reason=error.message)


_hosts: dict[str, Host] = {}
_hosts_lock = threading.Lock()


def host_for(model: str) -> Host:
    """The process's host for the model, or a new one if the last has failed."""
    with _hosts_lock:
        if model not in _hosts or _hosts[model].failure:
            _hosts[model] = Host(model)
        return _hosts[model]
