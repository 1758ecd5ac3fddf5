"""Messages that must not go to the model with later ones: those that were taken back, or that it refused."""

from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from uuid import UUID

from conversations.models import Message, text_of
from providers.prompt import size_of
from streams.fold import Part
from streams.models import Status, StreamSession

TOO_LONG = "context_too_long"
REFUSALS = (TOO_LONG, "prompt_filtered")
REFUSED_RESULT = "[The call was made, but its result is left out, since the provider refused to read it.]"
SHORT_BYTES = 1000  # a message under this size was not what made a prompt too long


@dataclass
class LeftOut:
    canceled: set[UUID | None] = field(default_factory=set)  # questions whose reply never began
    refused: dict[UUID | None, str] = field(default_factory=dict)  # questions, each with the refusal's code


def screen(messages: list[Message], model: str) -> LeftOut:
    """What a model refused would fail its every later turn. Another model may well take it.

    Refused results of tools are blanked in place.
    """
    by_id: dict[UUID | None, Message] = {each.pk: each for each in messages}
    suspects = [each.pk for each in messages if _has_calls(each) or not text_of(each.parts)]
    cut_short = StreamSession.objects.filter(pk__in=suspects, status__in=(Status.CANCELED, Status.FAILED))
    left_out = LeftOut()
    for pk, error in cut_short.values_list("pk", "error"):
        reply = by_id[pk]
        if error is None and not reply.parts:
            left_out.canceled.add(reply.parent_id)
        elif error and error["code"] in REFUSALS and reply.model == model:
            if _has_calls(reply):
                blank_last_results(reply.parts)
            elif (question := by_id.get(reply.parent_id)) and (
                error["code"] != TOO_LONG or _is_long(question)
            ):
                left_out.refused[question.pk] = error["code"]
    return left_out


def _is_long(question: Message) -> bool:
    has_files = any(part["type"] == "file" for part in question.parts)
    return has_files or size_of(text_of(question.parts)) >= SHORT_BYTES


def _has_calls(message: Message) -> bool:
    return any("toolCallId" in part for part in message.parts)


def blank_last_results(parts: list[Part]) -> None:
    since_last_call = dropwhile(lambda part: "toolCallId" not in part, reversed(parts))
    for part in takewhile(lambda part: part["type"] != "step-start", since_last_call):
        part.update({name: REFUSED_RESULT for name in ("output", "errorText") if name in part})


def stand_in(question: Message, code: str) -> str:
    """What the model is told instead, so that it does not answer as if it had read the message."""
    if code != TOO_LONG:
        return "[A message is left out here, since a content filter blocked it.]"
    names = [part.get("filename", "") for part in question.parts if part["type"] == "file"]
    files = f" It had these files, which you have not read: {', '.join(names)}." if names else ""
    text = text_of(question.parts)
    note = f"[A message was too long for you, so some or all of it is left out here.{files}]"
    return f"{note}\n\n{text}" if text and size_of(text) < SHORT_BYTES else note
