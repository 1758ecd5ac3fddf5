"""What a model is told: its instructions, and as much of the branch as it can read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from uuid import UUID

from assistant import usage
from assistant.catalog import Offer
from assistant.history.branch import Branch, Said, branch_of
from assistant.instructions.prompt import system_prompt
from assistant.providers.base import ProviderError
from assistant.providers.failures import MESSAGES
from assistant.providers.prompt import PromptMessage, Tool
from conversations.models import Message
from streams.fold import Part

SUB_AGENT = (
    "You are a sub-agent: another model has given you the task below, and will read what you write. "
    "Write down each finding as you make it, since you may be stopped at any time."
)
SUMMARY = "The conversation so far was too long to repeat. This is a summary of it:\n\n{}"


@dataclass(frozen=True)
class Additions:
    """What a turn adds to the stored conversation."""

    notes: Sequence[str] = ()  # after the system prompt
    own_parts: Sequence[Part] = ()  # of the reply's finished steps
    tools: Sequence[Tool] = ()
    last_word: str = ""


NO_ADDITIONS = Additions()


@dataclass(frozen=True)
class History:
    messages: tuple[PromptMessage, ...]
    authors: frozenset[UUID]
    omitted: int = 0  # how many of the oldest did not fit


class Material:
    """All that a model would be told if there were room. Making it reads the database."""

    def __init__(self, reply: Message, offer: Offer, additions: Additions = NO_ADDITIONS) -> None:
        self.branch: Branch = branch_of(reply, offer, additions.own_parts)
        instructions, self._authors = system_prompt(reply, offer)
        system = [instructions, SUB_AGENT if reply.caller_id else "", *additions.notes]
        self._opening = _unless_empty(PromptMessage("system", "\n\n".join(filter(None, system))))
        if summary := self.branch.summary:
            self._opening.append(PromptMessage("user", SUMMARY.format(summary.text)))
            self._authors |= set(map(UUID, summary.authors))
        self._closing = _unless_empty(PromptMessage("user", additions.last_word))
        around = [*self._opening, *self._closing, *(said.outline for said in self.branch.said)]
        self.size = sum(message.size for message in around) + sum(tool.size for tool in additions.tools)
        self._room = offer.prompt_tokens

    def fit(self) -> History:
        """Reads the images' files."""
        start = self._first_that_fits()
        omitted, kept = self.branch.said[:start], self.branch.said[start:]
        messages = _alternating([*self._opening, *(said.whole() for said in kept), *self._closing])
        authors = self._authors | {said.message.author_id for said in kept}
        return History(messages, frozenset(authors), count_messages(omitted))

    def _first_that_fits(self) -> int:
        """What is kept begins with a user's message."""
        size = self.size
        for index, said in enumerate(self.branch.said):
            if not self._room or (usage.estimate(size) <= self._room and (not index or said.question)):
                return index
            size -= said.outline.size
        raise ProviderError("context_too_long", MESSAGES["context_too_long"])


def count_messages(said: Sequence[Said]) -> int:
    return len({each.message.pk for each in said})


def _unless_empty(message: PromptMessage) -> list[PromptMessage]:
    return [message] if message.text else []


def _alternating(messages: list[PromptMessage]) -> tuple[PromptMessage, ...]:
    """Some chat templates insist that the roles alternate, which a message left out would upset."""
    merged: list[PromptMessage] = []
    for plain, group in groupby(messages, lambda each: not (each.tool_calls or each.reasoning) and each.role):
        run = list(group)
        text, images = "\n\n".join(each.text for each in run), sum((each.images for each in run), ())
        merged += [replace(run[0], text=text, images=images)] if plain else run
    return tuple(merged)
