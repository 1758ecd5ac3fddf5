"""What the turn loop knows of any tool."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from assistant.reply_log import ReplyLog
from assistant.tools.results import Result

Arguments = dict[str, Any]
Ending = Literal["completed", "failed", "aborted"]

SECONDS = 60
OUTPUT_CHARACTERS = 32_000
MOST_OUTPUT_CHARACTERS = 80_000  # so that a result fits in a frame, however it is escaped
UNKNOWN = "Its outcome is unknown: it may or may not have taken effect."


class ToolError(Exception):
    """Its message becomes the call's result, which the model and the conversation's members see."""


@dataclass(frozen=True, kw_only=True)
class ToolContext:
    key: UUID  # the same for every attempt at one call, and for no other call
    user_id: UUID
    conversation_id: UUID
    reply_id: UUID


GIVEN_UP = Result(f"The reply did not wait for this call to finish. {UNKNOWN}", failed=True)


@dataclass(frozen=True)
class Recipient:
    """Who receives a call's arguments, as users' exports name them."""

    name: str
    host: str = ""  # empty for a program on this machine


class Tool(ABC):
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema

    recipient: Recipient | None = None
    needs_approval = True
    safe_to_repeat = False  # it is safe to run again when nobody knows how an attempt went
    seconds: float | None = SECONDS
    output_characters = OUTPUT_CHARACTERS
    outlives_reply = True  # a call that was given up on runs to its end, so that its outcome is on record
    is_exhausted = False  # the model is getting nowhere with it, and should be made to answer

    def for_reply(self, log: ReplyLog) -> "Tool | None":
        """The tool as this reply gets it, if it does. Runs off the loop, and may read the database."""
        return self

    @abstractmethod
    async def check(self, arguments: Arguments) -> None:
        """Raises `ToolError` unless they fit the schema. Nobody is asked to approve a call that fails it."""

    @abstractmethod
    async def run(self, arguments: Arguments, context: ToolContext) -> Result: ...

    def title_of(self, arguments: Arguments) -> str:
        """What the terminal calls a call, in place of showing its arguments. They are not checked yet."""
        return ""

    def recover_result(self, key: UUID) -> Result | None:
        """For a call that started and has no stored outcome. None if it had no effect.

        Only a registered tool is asked. It may read the database.
        """
        return GIVEN_UP

    def close(self, ending: Ending) -> None:  # noqa: B027
        """This worker has done with the reply."""
