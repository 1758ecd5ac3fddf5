"""What a model is told: its instructions, and as much of the branch as it can read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.history.branch import Branch, HistoryEntry, branch_of
from assistant.history.prompt_sources import system_prompt
from assistant.metering import usage
from conversations.models import Message
from providers.prompt import PromptMessage, Tool
from streams.fold import Part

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
    lacks_summary: bool = False  # it did not fit either
    refused: int = 0  # how many questions are left out because this model refused them
    unseen_images: int = 0
    recognised_images: int = 0  # of the unseen ones, those whose text it got
    size: int = 0


class PromptBuilder:
    """All that a model would be told if there were room. Making it reads the database."""

    def __init__(
        self,
        reply: Message,
        model: AvailableModel,
        additions: Additions = NO_ADDITIONS,
        *,
        earlier_images: bool = True,
    ) -> None:
        self.branch: Branch = branch_of(reply, model, additions.own_parts, earlier_images=earlier_images)
        instructions = system_prompt(reply, model)
        self._authors = {piece.author for piece in instructions if piece.author}
        self.sources = self.branch.sources | {piece.source for piece in instructions if piece.source}
        system = [*(piece.text for piece in instructions), *additions.notes]
        self._opening = _unless_empty(PromptMessage("system", "\n\n".join(filter(None, system))))
        summary = self.branch.summary
        self._summary = [PromptMessage("user", SUMMARY.format(summary.text))] if summary else []
        self._closing = _unless_empty(PromptMessage("user", additions.last_word))
        self.size = sum(message.size for message in (*self._opening, *self._summary, *self._closing))
        self.size += sum(entry.size for entry in self.branch.entries)
        self.size += sum(tool.size for tool in additions.tools)

    @property
    def has_earlier_images(self) -> bool:
        earlier = (entry for entry in self.branch.entries if entry is not self.branch.asked)
        return any(entry.outline.images for entry in earlier)

    def quoting_files(self, room_tokens: int) -> list[HistoryEntry]:
        start, _ = self._first_that_fits(room_tokens)
        return [entry for entry in self.branch.entries[start:] if entry.quotes_files]

    def fit(self, room_tokens: int) -> History:
        """Leaves out the oldest until the rest fits, but never the question. Reads the images' files."""
        start, size = self._first_that_fits(room_tokens)
        omitted, kept = count_messages(self.branch.entries[:start]), self.branch.entries[start:]
        authors = self._authors | {entry.message.author_id for entry in kept}
        summary = self._summary
        if stored := self.branch.summary:
            if usage.estimate(size) > room_tokens:  # it was made for a model that reads more
                size -= summary[0].size
                summary = []
            else:
                authors |= set(map(UUID, stored.authors))
        questions = [entry.question for entry in kept if entry.question]
        unseen = [image for question in questions for image in question.unseen_images]
        messages = [entry.whole() for entry in kept]
        return History(
            _alternating([*self._opening, *summary, *messages, *self._closing]),
            frozenset(authors),
            omitted,
            lacks_summary=summary != self._summary,
            refused=sum(question.was_refused for question in questions),
            unseen_images=len(unseen),
            recognised_images=sum(bool(image.file_text.size) for image in unseen),
            size=size,
        )

    def _first_that_fits(self, room_tokens: int) -> tuple[int, int]:
        """Its index, and the size from there on. What is kept begins with a user's message."""
        index, size = 0, self.size
        for index, entry in enumerate(self.branch.entries):
            fits = usage.estimate(size) <= room_tokens
            if entry is self.branch.asked or (fits and (not index or entry.question)):
                break
            size -= entry.size
        return index, size


def count_messages(entries: Sequence[HistoryEntry]) -> int:
    return len({each.message.pk for each in entries})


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
