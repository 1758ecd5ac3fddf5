"""What a model is told of a conversation. However a reply ended, what goes back of it is well formed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from uuid import UUID

from accounts.models import User
from assistant import usage
from assistant.catalog import Offer
from assistant.models import Defaults
from assistant.providers.base import ProviderError
from assistant.providers.failures import MESSAGES
from assistant.providers.prompt import PromptMessage, Reasoning, ToolCall, size_of
from conversations import tree
from conversations.models import Message, text_of
from streams.fold import Part
from streams.models import StreamSession

REFUSALS = ("context_too_long", "prompt_filtered")
NO_RESULT = "This call has no result."


@dataclass(frozen=True)
class History:
    messages: tuple[PromptMessage, ...]
    authors: frozenset[UUID]
    omitted: int = 0  # how many of the oldest did not fit


def history_of(reply: Message, offer: Offer) -> History:
    """The branch that leads to the reply, without the words of anyone whose data is restricted."""
    branch = _without_refused(tree.ancestors(reply))
    authors = User.objects.filter(pk__in={message.author_id for message in branch})
    restricted = set(authors.filter(restricted=True).values_list("pk", flat=True))
    said = [(each, list(_steps(each, reply))) for each in branch if each.author_id not in restricted]
    said = [(message, steps) for message, steps in said if steps]
    if not any(message.role == Message.Role.USER for message, _ in said):
        raise ProviderError("no_question", "The message that this replies to has been erased or withheld.")
    prompt = Defaults.load().system_prompt.strip()
    system = [PromptMessage("system", prompt)] if prompt else []
    omitted = _overflow([steps for _, steps in said], offer, size_of(prompt))
    messages = _alternating([*system, *(step for _, steps in said[omitted:] for step in steps)])
    return History(messages, frozenset(message.author_id for message, _ in said[omitted:]), omitted)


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


def _steps(message: Message, reply: Message) -> Iterator[PromptMessage]:
    if message.role == Message.Role.USER:
        yield PromptMessage("user", text_of(message.parts))
        return
    for _, run in groupby(message.parts, key=lambda part: part["type"] == "step-start"):
        parts = list(run)
        text = text_of(parts) if text_of(parts).strip() else ""
        calls = tuple(_call(part) for part in parts if "toolCallId" in part)
        if text or calls:
            # A signature is good only for the model that made it, and only for a thought that it finished.
            signed = [part for part in parts if part["type"] == "reasoning" and part.get("providerMetadata")]
            reasoning = (Reasoning(part["text"], part["providerMetadata"]) for part in signed)
            yield PromptMessage(
                "assistant",
                text,
                reasoning=tuple(reasoning if message.model == reply.model else ()),
                tool_calls=calls,
            )


def _call(part: Part) -> ToolCall:
    failed = part["state"] != "output-available"
    result = part.get("errorText", NO_RESULT) if failed else part.get("output")
    name = part.get("toolName", part["type"].removeprefix("tool-"))
    return ToolCall(
        id=part["toolCallId"],
        name=re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "_",  # a model can make up one that is refused
        input=part["input"] if isinstance(part.get("input"), dict) else {},
        result=result if isinstance(result, str) and result else json.dumps(result),
        failed=failed,
        metadata=part.get("callProviderMetadata", {}),
    )


def _overflow(messages: list[list[PromptMessage]], offer: Offer, fixed: int) -> int:
    """How many messages to leave out, so that the rest fits and begins with a user's."""
    if not offer.context_tokens:
        return 0
    answer = min(
        offer.provider.options.max_output_tokens or offer.context_tokens // 4, offer.context_tokens // 2
    )
    size = fixed + sum(step.size for steps in messages for step in steps)
    for count, steps in enumerate(messages):
        if usage.estimate(size) <= offer.context_tokens - answer and (not count or steps[0].role == "user"):
            return count
        size -= sum(step.size for step in steps)
    raise ProviderError("context_too_long", MESSAGES["context_too_long"])


def _alternating(messages: list[PromptMessage]) -> tuple[PromptMessage, ...]:
    """Some chat templates insist that the roles alternate, which a message left out would upset."""
    merged: list[PromptMessage] = []
    for plain, run in groupby(
        messages, key=lambda each: not (each.tool_calls or each.reasoning) and each.role
    ):
        first, *rest = run
        merged += (
            [replace(first, text="\n\n".join(each.text for each in (first, *rest)))]
            if plain
            else [first, *rest]
        )
    return tuple(merged)
