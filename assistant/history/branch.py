"""The stored words that lead up to a reply, without those of anyone whose data is restricted."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from accounts import restriction
from assistant.catalog.available import AvailableModel
from assistant.history import refusals
from assistant.history.questions import Question, ration_images
from assistant.history.replies import steps_of
from assistant.models import ToolRun
from conversations import summaries
from conversations.attachments.actions import url_of
from conversations.models import Attachment, Message, Summary, text_of
from conversations.sources.references import Source, references_in
from conversations.sources.resolving import Resolved, prompt_reader, resolve
from providers.base import ProviderError
from providers.prompt import PromptMessage
from streams.fold import Part

_briefs: dict[str, Callable[[dict[str, Any]], str]] = {}


@dataclass(frozen=True, eq=False)
class HistoryEntry:
    """A user's message, or one step of a reply. It is never split, so a call stays with its result."""

    message: Message
    outline: PromptMessage
    number: int = 1  # within its message
    question: Question | None = None

    @cached_property
    def size(self) -> int:
        return self.outline.size + (self.question.quoted_bytes if self.question else 0)

    @property
    def quotes_files(self) -> bool:
        return bool(self.question and self.question.quoted_bytes)

    def with_texts(self) -> PromptMessage:
        """If it quotes files, the first call reads the database."""
        return self.question.with_texts if self.question and self.quotes_files else self.outline

    def whole(self) -> PromptMessage:
        message = self.with_texts()
        return (
            replace(message, images=self.question.pictures()) if self.question and message.images else message
        )


@dataclass(frozen=True)
class Branch:
    summary: Summary | None
    entries: list[HistoryEntry]  # since the summary
    asked: (
        HistoryEntry  # the message that is being answered, which is among them even if the summary covers it
    )
    sources: set[Source]  # whose text is in the entries or the summary

    @property
    def unrecognised(self) -> set[UUID]:
        """The texts of its files that OCR has yet to finish."""
        files = (file for entry in self.entries if entry.question for file in entry.question.quoted_files)
        return {file.file_text_id for file in files if file.recognition}


def register_brief(tool: str, brief: Callable[[dict[str, Any]], str]) -> None:
    """For a tool that starts a reply of its own. `brief` makes its question from the call's arguments."""
    _briefs[tool] = brief


def branch_of(
    reply: Message, model: AvailableModel, own_parts: Sequence[Part], *, earlier_images: bool = True
) -> Branch:
    summary, ids = summaries.since_latest(reply)
    messages = [] if reply.caller_id else _messages(ids[:-1])
    resolved = _resolved({each.pk: each.parts for each in messages} | {reply.pk: list(own_parts)}, reply)
    for message in messages:
        message.parts = resolved.parts[message.pk]
    entries = list(
        _brief(reply) if reply.caller_id else _entries(messages, reply, model, earlier_images=earlier_images)
    )
    asked = next((each for each in reversed(entries) if each.question), None)
    if asked is None:
        raise ProviderError("no_question", "The message that this replies to has been erased or withheld.")
    entries += _steps(reply, resolved.parts[reply.pk], with_thoughts=True)
    uncovered = [each for each in entries if each is asked or not _covers(summary, each)]
    return Branch(summary, uncovered, asked, resolved.sources | (summary.drew_on if summary else set()))


def _messages(ids: list[UUID]) -> list[Any]:
    rows = Message.objects.annotate(withheld=restriction.withheld("author")).defer("text_key", "metadata")
    found = rows.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _resolved(parts: dict[UUID, list[Part]], reply: Message) -> Resolved:
    has_references = any(any(references_in(each)) for each in parts.values())
    return resolve(parts, prompt_reader(reply)) if has_references else Resolved(parts)


def _covers(summary: Summary | None, entry: HistoryEntry) -> bool:
    return bool(summary and (entry.message.position, entry.number) <= (summary.last.position, summary.steps))


def _brief(reply: Message) -> Iterator[HistoryEntry]:
    """A reply that a tool started is told nothing of the conversation. Its id is that call's key."""
    for run in ToolRun.objects.filter(restriction.usable("reply__author"), pk=reply.pk):
        question = Question(_briefs[run.tool](run.arguments), ())
        yield HistoryEntry(reply, question.outline(), 0, question)


def _entries(
    messages: list[Any], reply: Message, model: AvailableModel, *, earlier_images: bool
) -> Iterator[HistoryEntry]:
    left_out = refusals.screen(messages, reply.model)
    messages = [each for each in messages if not each.withheld and each.pk not in left_out.canceled]
    asked = [message for message in messages if message.role == Message.Role.USER]
    files = _files_of([message for message in asked if message.pk not in left_out.refused])
    questions = {message.pk: _question(message, files[message.pk], left_out) for message in asked}
    ration_images(list(questions.values()), model, earlier=earlier_images)
    for message in messages:
        if question := questions.get(message.pk):
            yield HistoryEntry(message, question.outline(), question=question)
        else:
            yield from _steps(message, message.parts, with_thoughts=message.model == reply.model)


def _question(message: Message, files: list[Attachment], left_out: refusals.LeftOut) -> Question:
    if code := left_out.refused.get(message.pk):
        return Question(refusals.stand_in(message, code), (), was_refused=True)
    return Question(text_of(message.parts), files)


def _steps(message: Message, parts: Sequence[Part], *, with_thoughts: bool) -> list[HistoryEntry]:
    steps = steps_of(parts, with_thoughts=with_thoughts)
    return [HistoryEntry(message, step, number) for number, step in enumerate(steps, 1)]


def _files_of(messages: list[Message]) -> defaultdict[UUID | None, list[Attachment]]:
    with_files = [message for message in messages if any(part["type"] == "file" for part in message.parts)]
    files = defaultdict(list)
    urls = (part["url"] for message in with_files for part in message.parts if part["type"] == "file")
    place = {url: number for number, url in enumerate(urls)}
    for file in sorted(
        Attachment.objects.described().filter(message__in=with_files),
        key=lambda each: place.get(url_of(each), 0),
    ):
        files[file.message_id].append(file)
    return files
