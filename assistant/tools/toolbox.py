"""The tools of one reply, and what becomes of each call that its model makes."""

import asyncio
from collections.abc import Iterable
from types import TracebackType

from assistant.catalog.available import AvailableModel
from assistant.reply_log import CUT_OFF, ReplyLog
from assistant.tools import closing, frames
from assistant.tools.base import Ending, Tool
from assistant.tools.registry import enabled
from assistant.tools.results import Result
from assistant.tools.runs import REASON_CHARACTERS, explain, run_once
from plumbing import database
from providers import prompt
from streams.fold import Frame, Part
from streams.fold.tools import awaits_result

CALLS_PER_STEP = 32


class Toolbox:
    def __init__(self, log: ReplyLog, model: AvailableModel) -> None:
        """Reads the database."""
        self._log = log
        self._is_open = model.calls_tools
        self._tools: dict[str, Tool] = {}
        self.add(filter(None, (tool.for_reply(log) for tool in enabled() if self._is_open)))

    def add(self, tools: Iterable[Tool]) -> None:
        for tool in tools:
            # Nobody watches a reply that a tool started, and its caller would hold a worker meanwhile.
            if self._is_open and not (tool.needs_approval and self._log.reply.caller_id):
                self._tools.setdefault(tool.name, tool)

    @property
    def descriptions(self) -> tuple[prompt.Tool, ...]:
        return tuple(
            prompt.Tool(tool.name, tool.description, tool.parameters, is_foreign=bool(tool.recipient))
            for tool in self._tools.values()
        )

    @property
    def is_exhausted(self) -> bool:
        return any(tool.is_exhausted for tool in self._tools.values())

    async def settle_calls(self) -> list[Frame]:
        """Gives the step's calls their results, side by side. Returns the requests of any that must wait."""
        calls = self._log.calls
        for call in filter(awaits_result, calls[CALLS_PER_STEP:]):
            await self._refuse(call, f"This call was not made: a step can make {CALLS_PER_STEP}.")
        tasks = [
            asyncio.create_task(self._settle(call)) for call in calls[:CALLS_PER_STEP] if awaits_result(call)
        ]
        try:
            return [request for request in await asyncio.gather(*tasks) if request]
        finally:  # not a TaskGroup, which would wrap the error that ends the reply
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _settle(self, call: Part) -> Frame | None:
        approved = call.get("approval", {}).get("approved")
        if approved is False:
            await self._log.emit([frames.denied_frame(call["toolCallId"])])
        elif tool := await self._tool_for(call):
            if tool.needs_approval and not approved:
                return frames.request_frame(call["toolCallId"], call["input"])
            await self._show(call, await run_once(self._log, tool, call))
        return None

    async def _tool_for(self, call: Part) -> Tool | None:
        """Refuses a call that no tool can take."""
        if call["state"] == "input-streaming":
            reason = CUT_OFF
        elif (tool := self._tools.get(call["toolName"])) is None:
            reason = "There is no such tool at present."
        else:
            try:
                await tool.check(call["input"])
                return tool
            except Exception as error:
                reason = explain(tool, error)
        await self._refuse(call, reason)
        return None

    async def _refuse(self, call: Part, reason: str) -> None:
        """An earlier worker may have made the call, when its tool was still there."""
        known = await database.reads.run_with_retry(closing.on_record, self._log.reply.pk, call["toolCallId"])
        await self._show(call, known or Result(reason[:REASON_CHARACTERS], failed=True))

    async def _show(self, call: Part, result: Result) -> None:
        await self._log.emit(frames.result_frames(call["toolCallId"], result, self._log.parts))

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        ending: Ending = "failed" if isinstance(error, Exception) else "aborted" if error else "completed"
        for tool in self._tools.values():
            tool.close(ending)
