"""What becomes of the replies that were under way when the archive was made."""

from plumbing.errors import DomainError
from streams.log.ending import Ending, end
from streams.models import FrameBatch, StreamSession

MOVED = DomainError("moved", "The server was moved before this reply was finished.")
# A viewer may have read further on the old server than the archive goes. At this length
# every cursor is told that the frames are gone, and none that it has reached the end.
BEYOND_ANY_CURSOR = 2**31 - 1


def fail_unfinished() -> str:
    streams = list(StreamSession.objects.unfinished().values_list("pk", flat=True))
    for stream in streams:
        end(stream, Ending.failed(MOVED))
        FrameBatch.objects.filter(session_id=stream).delete()
        StreamSession.objects.filter(pk=stream).update(
            log=StreamSession.Log.PRUNED, final_length=BEYOND_ANY_CURSOR
        )
    return f"Unfinished replies, now failed with their text so far: {len(streams)}." if streams else ""
