"""How the streams app is tied to the others."""

from typing import Any

from chatproject import environment as env
from chatproject.settings.base import LEASE_SECONDS

STREAMS: dict[str, Any] = {
    "message_model": "conversations.Message",
    "producer": "assistant.turn.producer.produce",
    "access": "conversations.access.may_watch",
    "credentials": "accounts.credentials.still_good",
    "lock_owner": "conversations.replies.lock_conversation_of",
    "on_pause": "conversations.replies.call_attention",
    "on_close": "assistant.tools.closing.closing_frames",
    "on_end": "assistant.turn.ending.on_end",
    "lease_seconds": LEASE_SECONDS,
    "max_running": env.count("STEADYCHAT_MAX_REPLIES", 1000),
    "max_per_user": env.count("STEADYCHAT_MAX_REPLIES_PER_USER", 8),
    "max_per_lane": env.count("STEADYCHAT_MAX_REPLIES_PER_CONVERSATION", 16),
    "max_queued": env.count("STEADYCHAT_MAX_QUEUED", 1000),
    "keep_frames_hours": env.number("STEADYCHAT_KEEP_FRAMES_HOURS", 24, least=24),
}
