"""A typed Python function as a tool."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, get_type_hints

import msgspec
from django.db import connections

from assistant.tools.base import OUTPUT_CHARACTERS, SECONDS, Arguments, ToolContext, ToolError
from assistant.tools.results import Result
from assistant.tools.signature import TypedTool

CALLS_AT_ONCE = 100  # of one tool in one process. A thread cannot be ended, so those that hang count.


class FunctionTool(TypedTool[msgspec.Struct]):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, function.__name__
        self.description = inspect.getdoc(function) or ""
        hints = get_type_hints(function, include_extras=True)
        self._wants_context = [name for name, hint in hints.items() if hint is ToolContext]
        fields = [
            (name, hints.get(name, Any), msgspec.NODEFAULT if each.default is each.empty else each.default)
            for name, each in inspect.signature(function).parameters.items()
            if name not in self._wants_context
        ]
        super().__init__(msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True))
        self._room = threading.BoundedSemaphore(CALLS_AT_ONCE)

    async def run(self, arguments: Arguments, context: ToolContext) -> Result:
        given = msgspec.structs.asdict(self.parse(arguments)) | dict.fromkeys(self._wants_context, context)
        if not self._room.acquire(blocking=False):
            raise ToolError(
                f"This call was not made, since {CALLS_AT_ONCE} others to this tool are under way."
            )
        outcome: Future[Result] = Future()
        outcome.set_running_or_notify_cancel()
        # Its own thread, so that one that hangs starves no other tool, and holds up no exit.
        threading.Thread(target=self._work, args=(given, outcome), daemon=True).start()
        return await asyncio.wrap_future(outcome)

    def _work(self, given: dict[str, Any], outcome: Future[Result]) -> None:
        try:
            value = self.function(**given)
            outcome.set_result(_as_result(asyncio.run(value) if inspect.iscoroutine(value) else value))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            outcome.set_exception(error if isinstance(error, Exception) else RuntimeError())
        finally:
            self._room.release()
            connections.close_all()


def _as_result(value: Any) -> Result:
    if isinstance(value, Result):
        return value
    return Result(value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode())


def tool(
    *,
    needs_approval: bool = True,
    safe_to_repeat: bool = False,
    seconds: float = SECONDS,
    output_characters: int = OUTPUT_CHARACTERS,
) -> Callable[[Callable[..., Any]], FunctionTool]:
    """A function without this has the defaults, which are the careful ones."""

    def decorate(function: Callable[..., Any]) -> FunctionTool:
        made = FunctionTool(function)
        made.needs_approval, made.safe_to_repeat = needs_approval, safe_to_repeat
        made.seconds, made.output_characters = seconds, output_characters
        return made

    return decorate
