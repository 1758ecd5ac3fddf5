from typing import Any

from assistant.metering import usage
from conversations.attachments import reply_files
from conversations.replies import reply_ended
from streams.models import StreamSession


def on_end(session: StreamSession, parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Runs in the finishing transaction, however the reply ended. Returns the last of its metadata."""
    if any("toolCallId" in part for part in parts):
        reply_files.drop_unshown(session.pk, parts)
    if not session.parent_id:
        reply_ended(session.pk, parts)
    return {"usage": usage.settle_reply(session.pk, parts)}
