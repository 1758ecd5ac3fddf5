"""The stored words that lead up to a reply, without those of anyone whose data is restricted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from uuid import UUID

from django.db.models import F

from assistant.catalog import Offer
from assistant.history.questions import Question, ration_images
from assistant.history.replies import steps_of
from assistant.models import ToolRun
from assistant.providers.base import ProviderError
from assistant.providers.prompt import PromptMessage
from conversations import summaries
from conversations.attachments.actions import url_of
from conversations.models import Attachment, Message, Summary, text_of
from streams.fold import Part
from streams.models import StreamSession

REFUSALS = ("context_too_long", "prompt_filtered")
REFUSED_RESULT = "[The call was made, but its result is left out, since the provider refused to read it.]"


@dataclass(frozen=True, eq=False)
class Said:
    """A user's message, or one step of a reply. It is never split, so a call stays with its result."""

    message: Message
    outline: PromptMessage
    number: int = 1  # within its message
    question: Question | None = None

    def whole(self) -> PromptMessage:
        return self.question.whole() if self.question else self.outline


@dataclass(frozen=True)
class Branch:
    summary: Summary | None
    said: list[Said]  # since the summary
    asked: Said  # the message that is being answered, which is among them even if the summary covers it


def branch_of(reply: Message, offer: Offer, own_parts: Sequence[Part]) -> Branch:
    summary, ids = summaries.since_latest(reply)
    said = list(_brief(reply) if reply.caller_id else _said(_usable(ids[:-1]), reply, offer))
    asked = next((each for each in reversed(said) if each.question), None)
    if asked is None:
        raise ProviderError("no_question", "The message that this replies to has been erased or withheld.")
    said += _steps(reply, own_parts, with_thoughts=True)
    return Branch(summary, [each for each in said if each is asked or not _covers(summary, each)], asked)


def _covers(summary: Summary | None, said: Said) -> bool:
    return bool(summary and (said.message.position, said.number) <= (summary.last.position, summary.steps))


def _brief(reply: Message) -> Iterator[Said]:
    """A sub-agent is told only its task."""
    for run in ToolRun.objects.filter(pk=reply.pk, reply__author__restricted=False):
        question = Question(run.arguments["prompt"], ())
        yield Said(reply, question.outline(), 0, question)


def _usable(ids: list[UUID]) -> list[Message]:
    rows = Message.objects.annotate(withheld=F("author__restricted")).defer("text_key", "metadata")
    found = rows.in_bulk(ids)
    messages = _without_refused([found[pk] for pk in ids if pk in found])
    return [message for message in messages if not found[message.pk].withheld]


def _without_refused(messages: list[Message]) -> list[Message]:
    """What the provider would not take would fail every later turn as well: a question, or tools' results."""
    suspects = {each.pk: each for each in messages if _has_calls(each) or not text_of(each.parts)}
    failed = StreamSession.objects.filter(pk__in=suspects, error__code__in=REFUSALS)
    refused = set()
    for reply in map(suspects.__getitem__, failed.values_list("pk", flat=True)):
        if _has_calls(reply):
            _blank_last_results(reply.parts)
        else:
            refused.add(reply.parent_id)
    return [message for message in messages if message.pk not in refused]


def _has_calls(message: Message) -> bool:
    return any("toolCallId" in part for part in message.parts)


def _blank_last_results(parts: list[Part]) -> None:
    since_last_call = dropwhile(lambda part: "toolCallId" not in part, reversed(parts))
    for part in takewhile(lambda part: part["type"] != "step-start", since_last_call):
        part.update({name: REFUSED_RESULT for name in ("output", "errorText") if name in part})


def _said(messages: list[Message], reply: Message, offer: Offer) -> Iterator[Said]:
    files = _files_of(messages)
    asked = [message for message in messages if message.role == Message.Role.USER]
    questions = {message.pk: Question(text_of(message.parts), files[message.pk]) for message in asked}
    ration_images(list(questions.values()), offer)
    for message in messages:
        if question := questions.get(message.pk):
            yield Said(message, question.outline(), question=question)
        else:
            yield from _steps(message, message.parts, with_thoughts=message.model == reply.model)


def _steps(message: Message, parts: Sequence[Part], *, with_thoughts: bool) -> list[Said]:
    steps = steps_of(parts, with_thoughts=with_thoughts)
    return [Said(message, step, number) for number, step in enumerate(steps, 1)]


def _files_of(messages: list[Message]) -> defaultdict[UUID | None, list[Attachment]]:
    with_files = [message for message in messages if any(part["type"] == "file" for part in message.parts)]
    files = defaultdict(list)
    urls = (part["url"] for message in with_files for part in message.parts if part["type"] == "file")
    place = {url: number for number, url in enumerate(urls)}
    for file in sorted(
        Attachment.objects.filter(message__in=with_files), key=lambda each: place.get(url_of(each), 0)
    ):
        files[file.message_id].append(file)
    return files
