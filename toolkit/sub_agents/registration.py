"""The tool that starts a sub-agent, and what a sub-agent is told."""

from operator import itemgetter

from assistant.catalog.available import AvailableModel
from assistant.history import branch, prompt_sources
from assistant.history.prompt_sources import PromptText
from assistant.tools import registry
from conversations.models import Message
from toolkit.sub_agents.task import Task

INSTRUCTION = (
    "You are a sub-agent: another model has given you the task below, and will read what you write. "
    "Write down each finding as you make it, since you may be stopped at any time."
)


def register() -> None:
    registry.register(Task())
    branch.register_brief(Task.name, itemgetter("prompt"))
    prompt_sources.register(_instruction, order=40)


def _instruction(reply: Message, model: AvailableModel) -> PromptText | None:
    return PromptText(INSTRUCTION) if reply.caller_id else None
