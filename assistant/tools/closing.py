"""The results of the calls that are still open when a reply has to move on without them."""

from collections.abc import Iterator
from uuid import UUID

from django.utils import timezone

from assistant.models import ToolRun
from assistant.tools import frames
from assistant.tools.base import GIVEN_UP
from assistant.tools.registry import built_in
from assistant.tools.results import Result
from assistant.tools.runs import key_of, result_of
from streams import actions as streams
from streams.fold import Frame, Part
from streams.fold.tools import awaits_result
from streams.models import StreamSession

NOT_MADE = Result("This call was not made, since the reply was stopped first.", failed=True)
UNANSWERED = "The reply ended before this was answered."


def closing_frames(reply: UUID, parts: list[Part]) -> Iterator[Frame]:
    """The replies that its tools started have ended."""
    for call in filter(awaits_result, parts):
        if call["state"] == "approval-requested":
            yield frames.response_frame(call["approval"]["id"], approved=False, reason=UNANSWERED)
        if "approval" in call and not call["approval"].get("approved"):
            yield frames.denied_frame(call["toolCallId"])
        elif call["state"] != "input-streaming":
            result = on_record(reply, call["toolCallId"]) or NOT_MADE
            yield from frames.result_frames(call["toolCallId"], result, parts)


def give_up(reply: UUID, parts: list[Part]) -> list[Frame]:
    """Ends the replies that its tools started, and bars any whose start is still on its way."""
    canceled = [tool.name for tool in built_in.values() if not tool.outlives_reply]
    unfinished = ToolRun.objects.filter(reply=reply, tool__in=canceled, finished_at=None)
    unfinished.update(finished_at=timezone.now())
    streams.fence(StreamSession.objects.filter(parent=reply))
    return list(closing_frames(reply, parts))


def on_record(reply: UUID, call: str) -> Result | None:
    """What is known of a call. None if it never started."""
    run = ToolRun.objects.filter(pk=key_of(reply, call)).first()
    if run is None:
        return None
    if result := result_of(run):
        return result
    tool = built_in.get(run.tool)
    return tool.recover_result(run.pk) if tool else GIVEN_UP
