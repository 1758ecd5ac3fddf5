"""An unfinished reply's tool calls may have had effects, so its retry goes on from their results."""

from collections.abc import Iterator
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.history.refusals import REFUSALS, blank_last_results
from assistant.reply_log import CUT_OFF, STEP_START, start_frame
from assistant.tools.closing import NOT_MADE
from conversations.models import Message
from streams.fold import Frame, Part
from streams.fold.shapes import pick
from streams.limits import DELTA_CHARACTERS
from streams.log.ending import INTERRUPTED
from streams.models import Status

NEVER_MADE = (CUT_OFF, INTERRUPTED, NOT_MADE.text)


def finished_steps(old: Message, model: AvailableModel) -> list[list[Part]]:
    """Up to the last step in which a call was made, if the reply failed or was stopped. It has ended."""
    cut_short = Message.objects.filter(pk=old.pk, session__status__in=(Status.FAILED, Status.CANCELED))
    stored, error = cut_short.values_list("parts", "session__error").first() or ([], None)
    parts = [dict(part) for part in stored if "toolCallId" not in part or _was_made(part)]
    if old.model != model.reference:  # a signature is good only for the model that made it
        for part in parts:
            if part["type"] in ("text", "reasoning"):
                part.pop("providerMetadata", None)
    elif error and error["code"] in REFUSALS:
        blank_last_results(parts)
    steps: list[list[Part]] = []
    for part in parts:
        if part == STEP_START:
            steps.append([])
        elif steps:
            steps[-1].append(part)
    while steps and not any("toolCallId" in part for part in steps[-1]):
        steps.pop()
    return steps


def _was_made(call: Part) -> bool:
    """A call that was denied, or whose approval ran out, may be asked for again."""
    return call["state"] in ("output-available", "output-error") and call.get("errorText") not in NEVER_MADE


def opening_frames(reply: UUID, model: AvailableModel, steps: list[list[Part]]) -> Iterator[Frame]:
    """They leave a new step open, from which a worker goes on as it would after a takeover."""
    yield start_frame(reply, model)
    for number, step in enumerate(steps):
        yield {"type": "start-step"}
        calls = {part["toolCallId"] for part in step if "toolCallId" in part}
        for place, part in enumerate(step):
            yield from _frames_of(part, f"{number}.{place}", calls)
        yield {"type": "finish-step"}
    yield {"type": "start-step"}


def _frames_of(part: Part, name: str, calls: set[str]) -> Iterator[Frame]:
    kind = part["type"]
    if kind in ("text", "reasoning"):
        yield {"type": f"{kind}-start", "id": name}
        for start in range(0, len(part["text"]), DELTA_CHARACTERS):
            yield {
                "type": f"{kind}-delta",
                "id": name,
                "delta": part["text"][start : start + DELTA_CHARACTERS],
            }
        yield {"type": f"{kind}-end", "id": name} | pick(part, "providerMetadata")
    elif "toolCallId" in part:
        head = {"toolCallId": part["toolCallId"], "dynamic": True}
        kept = {"providerMetadata": part["callProviderMetadata"]} if "callProviderMetadata" in part else {}
        given = {"toolName": part["toolName"], "input": part.get("input", {})}
        yield {"type": "tool-input-available"} | head | given | kept
        yield {"type": f"tool-{part['state']}"} | head | pick(part, "output", "errorText")
    elif "sourceId" in part or kind == "file" or part.get("id") in calls:
        yield part
