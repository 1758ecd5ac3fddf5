"""Shares one model among replies: a step each in turn, within a budget for their KV caches."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import SimpleQueue

from providers.base import ProviderError
from providers.events import Event, Finish, Working
from providers.local.generation import Generation
from providers.local.protocol import Cancel, Command, Output, Start
from providers.prompt import Request

CACHE_BUDGET = 768 * 2**20  # bytes
REASSURANCE_INTERVAL = 0.5  # seconds between Working events for a reply that waits
FAILED = "The embedded model failed while answering. Try again."


@dataclass(slots=True)
class Running:
    generation: Generation
    steps: Iterator[list[Event]]
    cancelled: bool = False


class Scheduler:
    def __init__(
        self,
        plan: Callable[[Request], Generation],
        send: Callable[[Output], None],
        budget: int = CACHE_BUDGET,
    ) -> None:
        self._plan = plan
        self._send = send
        self._budget = budget
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._waiting: dict[int, Generation] = {}  # in order of arrival
        self._running: dict[int, Running] = {}  # in order of turn
        self._reassured_at = float("-inf")

    @property
    def idle(self) -> bool:
        return not self._running and not self._waiting and self._commands.empty()

    def submit(self, command: Command) -> None:
        """Safe from any thread. A cancellation cuts into the step that is running."""
        if isinstance(command, Cancel) and (running := self._running.get(command.reply)):
            running.cancelled = True
            running.generation.interrupt()
        self._commands.put(command)

    def turn(self) -> None:
        """Gives the next reply one step. Waits for a command when there is nothing to do."""
        while self.idle or not self._commands.empty():
            self._obey(self._commands.get())
            if self.idle:
                return
        self._admit()
        self._step(next(iter(self._running)))
        self._reassure_waiting()

    def _obey(self, command: Command) -> None:
        match command:
            case Start(reply, request):
                try:
                    self._waiting[reply] = self._plan(request)
                except Exception as error:
                    self._send(Output(reply, _explain(error)))
            case Cancel(reply):
                self._waiting.pop(reply, None)
                self._running.pop(reply, None)

    def _admit(self) -> None:
        """Strictly in order, or short prompts could keep a long one waiting for ever."""
        for reply, generation in list(self._waiting.items()):
            used = sum(running.generation.cache_bytes for running in self._running.values())
            if self._running and used + generation.cache_bytes > self._budget:
                return
            self._running[reply] = Running(self._waiting.pop(reply), generation.steps())

    def _step(self, reply: int) -> None:
        running = self._running[reply]
        try:
            events = next(running.steps)
        except Exception as error:
            del self._running[reply]
            if not running.cancelled:
                self._send(Output(reply, _explain(error)))
            return
        del self._running[reply]
        if not isinstance(events[-1], Finish):
            self._running[reply] = running  # to the back of the line
        for event in events:
            self._send(Output(reply, event))

    def _reassure_waiting(self) -> None:
        if self._waiting and time.monotonic() - self._reassured_at >= REASSURANCE_INTERVAL:
            self._reassured_at = time.monotonic()
            for reply in self._waiting:
                self._send(Output(reply, Working()))


def _explain(error: Exception) -> ProviderError:
    if isinstance(error, ProviderError):
        return error
    # Without the exception's text, which could quote the conversation.
    print(f"The embedded model raised {type(error).__name__}:", file=sys.stderr)
    traceback.print_tb(error.__traceback__)
    return ProviderError("model_failed", FAILED)
