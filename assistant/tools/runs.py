"""Runs a call at most once. It is on record before it starts, and so is its outcome before its frame."""

import asyncio
import contextlib
import uuid
from dataclasses import replace
from uuid import UUID

import structlog
from django.utils import timezone

from accounts import restriction
from assistant.models import Disclosure, ToolRun
from assistant.reply_log import ReplyLog
from assistant.tools import stored_results
from assistant.tools.base import MOST_OUTPUT_CHARACTERS, UNKNOWN, Arguments, Tool, ToolContext, ToolError
from assistant.tools.results import Result
from conversations.models import Message
from plumbing import database
from streams.fold import Part

logger = structlog.get_logger(__name__)

TOOL_SERVER = "tool server"  # in place of a provider, in a disclosure
MOST_SOURCES = 50
REASON_CHARACTERS = 2000

_under_way: set[asyncio.Task[Result]] = set()


def key_of(reply: UUID, call: str) -> UUID:
    return uuid.uuid5(reply, call)


def result_of(run: ToolRun) -> Result | None:
    return None if run.result is None else stored_results.from_json(run.result)


async def run_once(log: ReplyLog, tool: Tool, call: Part) -> Result:
    reply, epoch = log.reply, log.pump.claim.epoch
    key = key_of(reply.pk, call["toolCallId"])
    run = await log.pump.guarded(_record, key, reply, tool, call["input"], epoch)
    if result := result_of(run):
        return result
    if run.epoch != epoch and not tool.safe_to_repeat:
        return Result(f"This call was interrupted, and was not made again. {UNKNOWN}", failed=True)
    context = ToolContext(
        key=key, user_id=reply.author_id, conversation_id=reply.conversation_id, reply_id=reply.pk
    )
    try:
        async with asyncio.timeout(tool.seconds) as clock:
            work = _run(reply, tool, call["input"], context, clock)
            return await (_detached(asyncio.create_task(work)) if tool.outlives_reply else work)
    except TimeoutError:
        return Result(f"This call did not finish in {tool.seconds:g} seconds. {UNKNOWN}", failed=True)


def _record(key: UUID, reply: Message, tool: Tool, arguments: Arguments, epoch: int) -> ToolRun:
    fields = {"reply_id": reply.pk, "tool": tool.name, "arguments": arguments, "epoch": epoch}
    run, is_new = ToolRun.objects.get_or_create(pk=key, defaults=fields)
    if is_new and (to := tool.recipient):
        # The model may have put anyone's words into the arguments.
        earlier = Message.with_tasks.filter(conversation=reply.conversation_id, position__lte=reply.position)
        authors = earlier.filter(restriction.usable("author")).values_list("author", flat=True).distinct()
        Disclosure.objects.bulk_create(
            Disclosure(user_id=author, call=key, provider=TOOL_SERVER, model=to.name, host=to.host)
            for author in authors
        )
    return run


def _detached(task: asyncio.Task[Result]) -> asyncio.Future[Result]:
    _under_way.add(task)
    task.add_done_callback(_under_way.discard)
    return asyncio.shield(task)


async def _run(
    reply: Message, tool: Tool, arguments: Arguments, context: ToolContext, clock: asyncio.Timeout
) -> Result:
    limit = min(tool.output_characters, MOST_OUTPUT_CHARACTERS)
    try:
        result = _bounded(await tool.run(arguments, context), limit)
    except Exception as error:
        result = _bounded(Result(explain(tool, error), failed=True), max(limit, REASON_CHARACTERS))
    with contextlib.suppress(RuntimeError):  # the reply has stopped waiting already
        clock.reschedule(None)  # the time that we take to store its files is not the tool's
    result = await stored_results.store_files(reply, result)
    unfinished = ToolRun.objects.filter(pk=context.key, finished_at=None)
    stored = stored_results.to_json(result)
    await database.writes.run_with_retry(unfinished.update, result=stored, finished_at=timezone.now())
    return result


def explain(tool: Tool, error: Exception) -> str:
    """Only a `ToolError` is meant to be read. The text of any other may quote a secret."""
    if isinstance(error, ToolError):
        return str(error)
    logger.error("tool_failed", tool=tool.name, exc_info=error)
    return f"The tool failed with {type(error).__name__}."


def _bounded(result: Result, limit: int) -> Result:
    text = result.text
    if len(text) > limit:
        text = f"{text[:limit]}\n\n[The result was cut here. It has {len(text) - limit:,} more characters.]"
    return replace(result, text=text, sources=result.sources[:MOST_SOURCES])
