"""Stream sessions and their frames. Only a project with the `privacy` app loads this."""

from uuid import UUID

import msgspec

from plumbing.errors import DomainError
from plumbing.privacy_registry import (
    NOT_PROSE,
    Personal,
    Retention,
    Row,
    Stage,
    register,
)
from streams.actions import fail_copied
from streams.conf import options
from streams.log.housekeeping import prune_logs
from streams.models import FrameBatch, StreamSession

MOVED = DomainError("moved", "The server was moved before this reply was finished.")


def _fail_unfinished() -> str:
    """Ends the replies that were under way when an instance's archive was made."""
    failed = fail_copied(StreamSession.objects.all(), MOVED)
    return f"Unfinished replies, now failed with their text so far: {failed}." if failed else ""


def _how_long_frames_stay() -> str:
    hours = options().keep_frames_hours
    return f"The short-lived copy of a reply is deleted {hours:g} hours after it ends."


def _unpacked(row: Row, _: UUID) -> Row:
    batch = FrameBatch(
        first_seq=row["first_seq"], count=row["count"], compressed=row["compressed"], data=row["data"]
    )
    return row | {"data": msgspec.Raw(batch.unpack().json_array())}


register(
    Personal(
        model=StreamSession,
        name="stream_sessions",
        label="Records of how replies ran",
        holds="How the writing of each reply went",
        subject="user",
        exported=(
            *("message", "user", "parent", "lane", "status", "error", "final_length", "log"),
            *("epoch", "lease_expires_at", "lost_leases", "seconds_run", "stop_requested"),
            *("created_at", "started_at", "paused_at", "ended_at"),
        ),
        erasure="Deleted. A reply that is still being written is stopped first.",
        fields_behind=("lease_expires_at",),
        on_arrival=_fail_unfinished,
        stage=Stage.REPLY_LOGS,
        searched=("error",),
        not_searched={"lane": NOT_PROSE},
        part_of="message",
        is_text=lambda path, _: path == ("error", "message"),
        columns={},
        voids_export=False,
    ),
    Personal(
        model=FrameBatch,
        name="frames",
        label="Stored pieces of replies",
        holds="Short-lived copies of recent replies, kept in case your connection drops",
        subject="session__user",
        exported=("session", "first_seq", "count", "size", "compressed", "data"),
        present=_unpacked,
        retention=Retention(_how_long_frames_stay, prune_logs),
        stage=Stage.REPLY_LOGS,
        columns={},
        voids_export=False,
    ),
)
