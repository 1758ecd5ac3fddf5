"""Sub-agents. Each is a reply with a stream of its own, outside the tree, whose id is its call's key."""

import copy
from typing import Annotated
from uuid import UUID

import msgspec

from assistant.models import ToolRun
from assistant.reply_log import ReplyLog
from assistant.tools.base import Arguments, ToolContext, ToolError
from assistant.tools.results import Result
from assistant.tools.runs import key_of
from assistant.tools.signature import TypedTool
from conversations import tree
from conversations.models import Message
from conversations.sources import records
from plumbing import database
from streams import actions as streams
from toolkit.sub_agents.findings import findings_of

DEPTH = 2
TASKS_PER_REPLY = 6


class Brief(msgspec.Struct):
    title: Annotated[str, msgspec.Meta(max_length=200, description="A few words, for the user.")]
    prompt: Annotated[str, msgspec.Meta(min_length=1, description="The whole task, with all that it needs.")]


class Task(TypedTool[Brief]):
    name = "task"
    description = (
        "Hands a large, self-contained piece of work to a sub-agent, and returns its findings. "
        "It has tools too, but sees nothing of this conversation. Tasks given together run side by side."
    )
    needs_approval = False
    safe_to_repeat = True  # another attempt finds the same sub-agent
    seconds = None
    outlives_reply = False
    _log: ReplyLog

    def __init__(self) -> None:
        super().__init__(Brief)

    def for_reply(self, log: ReplyLog) -> "Task | None":
        if len(tree.callers_of(log.reply)) >= DEPTH:
            return None
        bound = copy.copy(self)
        bound._log = log
        return bound

    async def run(self, arguments: Arguments, context: ToolContext) -> Result:
        calls = [part["toolCallId"] for part in self._log.parts if part.get("toolName") == self.name]
        allowed = {key_of(context.reply_id, call): call for call in calls[:TASKS_PER_REPLY]}
        if context.key not in allowed:
            raise ToolError(f"This task was not started: a reply can start {TASKS_PER_REPLY}.")
        ids = {"message": str(context.key), "stream": str(context.key)}
        await self._log.emit([{"type": "data-task", "id": allowed[context.key], "data": ids}])
        await self._log.pump.guarded(_dispatch, self._log.reply, context.key)
        await self._log.pump.wait_for(context.key)
        if findings := await database.reads.run_with_retry(findings_of, context.key):
            return findings
        raise ToolError("The sub-agent's reply was deleted.")

    def title_of(self, arguments: Arguments) -> str:
        return f"Sub-agent ({arguments['title']})" if "title" in arguments else ""

    def recover_result(self, key: UUID) -> Result | None:
        """Its sub-agent is all the effect that a call has."""
        return findings_of(key)


def _dispatch(caller: Message, child: UUID) -> None:
    is_awaited = ToolRun.objects.filter(pk=child, finished_at=None).exists()
    if is_awaited and not Message.with_tasks.filter(pk=child).exists():
        records.inherit(tree.append_task(caller, child), caller)
        streams.open_child(child, caller.author_id, parent=caller.pk)
