"""Conversations, replies and their logs."""

from assistant.models import Usage
from conversations.models import Conversation, Member, Message
from privacy.registry import Personal
from streams.models import FrameBatch, StreamSession

SEARCH_COPY = "A copy for searching of what is exported beside it."

RULES = [
    Personal(
        model=Conversation,
        holds="Your conversations",
        subject="title_author",
        exported=("id", "title", "title_author", "created_at"),
        withheld={"title_key": SEARCH_COPY},
    ),
    Personal(
        model=Member,
        holds="Your role in each conversation, and your view of it",
        subject="user",
        exported=(
            *("id", "conversation", "user", "role", "joined_at"),
            *("current", "pinned", "archived", "unread", "updated_at"),
        ),
    ),
    Personal(
        model=Message,
        holds="Your messages, and the replies that you asked for",
        subject="author",
        exported=(
            *("id", "conversation", "author", "parent", "position", "client_id"),
            *("role", "model", "parts", "metadata", "created_at"),
        ),
        withheld={"text_key": SEARCH_COPY},
    ),
    Personal(
        model=StreamSession,
        holds="How each of those replies ran",
        subject="user",
        exported=(
            *(
                "message",
                "user",
                "parent",
                "lane",
                "status",
                "error",
                "epoch",
                "lease_expires_at",
                "lost_leases",
            ),
            *("seconds_run", "stop_requested", "created_at", "started_at", "ended_at", "final_length", "log"),
        ),
    ),
    Personal(
        model=FrameBatch,
        holds="The pieces in which recent replies arrived",
        subject="session__user",
        exported=("session", "first_seq", "count", "size", "compressed", "data"),
    ),
    Personal(
        model=Usage,
        holds="Each call to a model that was made for you",
        subject="user",
        exported=(
            *("id", "user", "reply", "provider", "model", "host"),
            *("input_tokens", "output_tokens", "estimated", "created_at"),
        ),
    ),
]
