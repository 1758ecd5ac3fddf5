"""What a sub-agent gives back. It comes from the stored message, so no takeover or compaction loses it."""

from collections.abc import Iterator
from uuid import UUID

from assistant.history.replies import steps_of
from assistant.tools.base import OUTPUT_CHARACTERS
from assistant.tools.results import LocatedCitation, Result
from conversations.models import Message
from conversations.prose import file_names
from conversations.sources.references import cut, length
from streams.fold import Part
from streams.models import Status

ROOM = OUTPUT_CHARACTERS - 1000  # the rest is for the label
SHORTEST_SHARE = 200


def findings_of(child: UUID) -> Result | None:
    """None unless there is such a sub-agent, and it has ended."""
    ended = Message.with_tasks.filter(pk=child, session__ended_at__isnull=False).select_related("session")
    if (reply := ended.first()) is None:
        return None
    sources = tuple(LocatedCitation.from_part(part) for part in reply.parts if "sourceId" in part)
    files = list(_about_files(reply.parts))
    if why := _why_incomplete(reply):
        found = _fitted([*_everything(reply.parts), *files]) or "(none)"
        return Result(f"Incomplete: {why}\n\nIts findings so far:\n\n{found}", sources=sources)
    said = [step.text for step in steps_of(reply.parts, with_thoughts=False) if step.text]
    return Result(_fitted([*said, *files]), sources=sources)


def _about_files(parts: list[Part]) -> Iterator[str]:
    if names := file_names(parts):
        yield f"[Files that the user can download from the sub-agent's reply: {', '.join(names)}]"


def _why_incomplete(reply: Message) -> str:
    if reply.session.status == Status.CANCELED:
        return "the sub-agent was stopped before it finished."
    if reply.session.error:
        return f"the sub-agent failed. {reply.session.error['message'][:500]}"
    if reply.metadata.get("limit") or reply.metadata.get("finishReason") != "stop":
        return "the sub-agent was cut short by a limit."
    return ""


def _everything(parts: list[Part]) -> Iterator[str]:
    """It has not summed up what its tools told it, so that counts as found too."""
    for step in steps_of(parts, with_thoughts=False):
        if step.text:
            yield step.text
        yield from (f"[{call.name} gave]\n{call.result}" for call in step.tool_calls if not call.failed)


def _fitted(pieces: list[str]) -> str:
    """If they do not fit, the longest give way, so that something of each is left."""
    pieces, room, share = pieces[-(ROOM // SHORTEST_SHARE) :], ROOM, ROOM
    for left, size in zip(range(len(pieces), 0, -1), sorted(map(length, pieces)), strict=True):
        if size > (share := room // left - len(" [cut]\n\n")):
            break
        room -= size + len("\n\n")
    return "\n\n".join(piece if length(piece) <= share else f"{cut(piece, share)} [cut]" for piece in pieces)
