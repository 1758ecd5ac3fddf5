"""The results of the calls that are still open when a reply has to move on without them."""

from collections.abc import Iterator
from uuid import UUID

from django.utils import timezone

from assistant.models import ToolRun
from assistant.tools import frames
from assistant.tools.base import Result
from assistant.tools.findings import TASK, findings_of
from assistant.tools.runs import UNKNOWN, key_of, result_of
from streams import actions as streams
from streams.fold import Frame, Part
from streams.fold.tools import awaits_result
from streams.models import StreamSession

NOT_MADE = Result("This call was not made, since the reply was stopped first.", failed=True)
UNANSWERED = "The reply ended before this was answered."


def closing_frames(reply: UUID, parts: list[Part]) -> Iterator[Frame]:
    """Its sub-agents have ended."""
    for call in filter(awaits_result, parts):
        if call["state"] == "approval-requested":
            yield frames.response_frame(call["approval"]["id"], approved=False, reason=UNANSWERED)
        if "approval" in call and not call["approval"].get("approved"):
            yield frames.denied_frame(call["toolCallId"])
        elif call["state"] != "input-streaming":
            yield from frames.result_frames(
                call["toolCallId"], on_record(reply, call["toolCallId"]) or NOT_MADE
            )


def give_up(reply: UUID, parts: list[Part]) -> list[Frame]:
    """Ends its sub-agents, and bars any whose start is still on its way to the database."""
    ToolRun.objects.filter(reply=reply, tool=TASK, finished_at=None).update(finished_at=timezone.now())
    streams.fence(StreamSession.objects.filter(parent=reply))
    return list(closing_frames(reply, parts))


def on_record(reply: UUID, call: str) -> Result | None:
    """What is known of a call. None if it never started."""
    run = ToolRun.objects.filter(pk=key_of(reply, call)).first()
    if run is None:
        return None
    if run.tool == TASK and not run.result:  # its sub-agent is all the effect that it has
        return findings_of(run.pk)
    given_up = Result(f"The reply did not wait for this call to finish. {UNKNOWN}", failed=True)
    return result_of(run) or given_up
