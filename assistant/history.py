"""What a model is told of a conversation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from uuid import UUID

from accounts.models import User
from assistant import usage
from assistant.catalog import Offer
from assistant.instructions.prompt import system_prompt
from assistant.models import ToolRun
from assistant.providers.base import ProviderError
from assistant.providers.failures import MESSAGES
from assistant.providers.prompt import PromptMessage, Tool, size_of
from assistant.questions import Question, ration_images
from assistant.steps import steps_of
from assistant.window import prompt_tokens
from conversations import tree
from conversations.models import Attachment, Message, text_of
from streams.fold import Part
from streams.models import StreamSession

REFUSALS = ("context_too_long", "prompt_filtered")
SUB_AGENT = (
    "You are a sub-agent: another model has given you the task below, and will read what you write. "
    "Write down each finding as you make it, since you may be stopped at any time."
)


@dataclass(frozen=True)
class History:
    messages: tuple[PromptMessage, ...]
    authors: frozenset[UUID]
    omitted: int = 0  # how many of the oldest did not fit


@dataclass(frozen=True)
class Additions:
    """What a turn adds to the stored conversation."""

    notes: Sequence[str] = ()  # after the system prompt
    own_parts: Sequence[Part] = ()  # of the reply's finished steps
    tools: Sequence[Tool] = ()
    last_word: str = ""


NO_ADDITIONS = Additions()


@dataclass(frozen=True)
class Said:
    message: Message
    steps: list[PromptMessage]
    question: Question | None = None

    @property
    def size(self) -> int:
        return sum(step.size for step in self.steps)

    def whole(self) -> list[PromptMessage]:
        return [self.question.whole()] if self.question else self.steps


def history_of(reply: Message, offer: Offer, additions: Additions = NO_ADDITIONS) -> History:
    """The branch that leads to the reply, without the words of anyone whose data is restricted."""
    said = list(_brief(reply) if reply.caller_id else _branch(reply, offer))
    if not any(each.question for each in said):
        raise ProviderError("no_question", "The message that this replies to has been erased or withheld.")
    own = [*steps_of(additions.own_parts, with_thoughts=True)]
    own += [PromptMessage("user", additions.last_word)] if additions.last_word else []
    said += [Said(reply, own)] if own else []
    instructions, authors = system_prompt(reply, offer)
    prompt = "\n\n".join(filter(None, [instructions, SUB_AGENT if reply.caller_id else "", *additions.notes]))
    system = [PromptMessage("system", prompt)] if prompt else []
    omitted = _overflow(said, offer, size_of(prompt) + sum(tool.size for tool in additions.tools))
    messages = _alternating([*system, *(step for each in said[omitted:] for step in each.whole())])
    return History(
        messages, frozenset(authors | {each.message.author_id for each in said[omitted:]}), omitted
    )


def _without_refused(branch: list[Message]) -> list[Message]:
    """A message that the provider would not take would fail every later turn as well."""
    if not branch:
        return branch
    failed = StreamSession.objects.filter(
        message__conversation=branch[0].conversation_id, error__code__in=REFUSALS
    )
    replies = set(failed.values_list("pk", flat=True))
    refused = {
        question.pk
        for question, reply in pairwise(branch)
        if reply.pk in replies and not text_of(reply.parts)
    }
    return [message for message in branch if message.pk not in refused]


def _without_restricted(branch: list[Message]) -> list[Message]:
    authors = User.objects.filter(pk__in={message.author_id for message in branch})
    restricted = set(authors.filter(restricted=True).values_list("pk", flat=True))
    return [message for message in branch if message.author_id not in restricted]


def _brief(reply: Message) -> Iterator[Said]:
    """A sub-agent is told only its task."""
    for run in ToolRun.objects.filter(pk=reply.pk, reply__author__restricted=False):
        question = Question(run.arguments["prompt"], ())
        yield Said(reply, [question.outline()], question)


def _branch(reply: Message, offer: Offer) -> Iterator[Said]:
    branch = _without_restricted(_without_refused(tree.ancestors(reply)))
    files = _files_of(branch)
    asked = [message for message in branch if message.role == Message.Role.USER]
    questions = {message.pk: Question(text_of(message.parts), files[message.pk]) for message in asked}
    ration_images(list(questions.values()), offer)
    for message in branch:
        if question := questions.get(message.pk):
            yield Said(message, [question.outline()], question)
        elif steps := list(steps_of(message.parts, with_thoughts=message.model == reply.model)):
            yield Said(message, steps)


def _files_of(branch: list[Message]) -> defaultdict[UUID | None, list[Attachment]]:
    with_files = [message for message in branch if any(part["type"] == "file" for part in message.parts)]
    files = defaultdict(list)
    for file in Attachment.objects.filter(message__in=with_files).order_by("created_at", "pk"):
        files[file.message_id].append(file)
    return files


def _overflow(said: list[Said], offer: Offer, fixed: int) -> int:
    """How many messages to leave out, so that the rest fits and begins with a user's."""
    if not (room := prompt_tokens(offer)):
        return 0
    size = fixed + sum(each.size for each in said)
    for count, each in enumerate(said):
        if usage.estimate(size) <= room and (not count or each.question):
            return count
        size -= each.size
    raise ProviderError("context_too_long", MESSAGES["context_too_long"])


def _alternating(messages: list[PromptMessage]) -> tuple[PromptMessage, ...]:
    """Some chat templates insist that the roles alternate, which a message left out would upset."""
    merged: list[PromptMessage] = []
    for plain, group in groupby(
        messages, key=lambda each: not (each.tool_calls or each.reasoning) and each.role
    ):
        run = list(group)
        text, images = "\n\n".join(each.text for each in run), sum((each.images for each in run), ())
        merged += [replace(run[0], text=text, images=images)] if plain else run
    return tuple(merged)
