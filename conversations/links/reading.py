"""What a link shows: the text of its branch, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F, QuerySet

from accounts import restriction
from accounts.models import Token
from conversations import titles, tree
from conversations.models import Link, LinkPolicy, Message
from conversations.prose import prose_of

PAGE_MESSAGES = 100
PAGE_CHARACTERS = 200_000  # the message that passes this is the page's last
MESSAGES_AT_ONCE = 10
GAP = "gap"  # in place of a role, where a message was deleted


@dataclass
class Excerpt:
    title: str
    messages: list[tuple[str, str]]  # role and text
    next: int | None  # where the following page starts


def working_links() -> QuerySet[Link]:
    links = Link.objects.all() if LinkPolicy.load().allowed else Link.objects.none()
    return links.filter(
        restriction.usable("creator"), creator__is_active=True, conversation__members__user=F("creator")
    )


def open_link(token: str) -> Link | None:
    return working_links().filter(digest=Token.hash(token)).first()


def read(link: Link, start: int) -> Excerpt:
    end = Message.objects.filter(pk=link.message_id).only("conversation", "position").first()
    branch = tree.branch_to(end) if end else []
    following = start + PAGE_MESSAGES
    excerpt = Excerpt(_title(branch), [], following if following < len(branch) else None)
    room = PAGE_CHARACTERS
    for pk, role, text in _texts(branch[start:following]):
        if room <= 0:
            excerpt.next = branch.index(pk)
            break
        excerpt.messages.append((role, text))
        room -= len(text)
    return excerpt


def _title(branch: list[UUID]) -> str:
    """Not the conversation's, which may come from another branch, a file's name or a later renaming."""
    opening = _texts(branch[:MESSAGES_AT_ONCE])
    return titles.shorten(next((text for _, role, text in opening if role != Message.Role.ASSISTANT), ""))


def _texts(ids: list[UUID]) -> Iterator[tuple[UUID, str, str]]:
    shown = Message.objects.filter(restriction.usable("author")).order_by("position")
    for offset in range(0, len(ids), MESSAGES_AT_ONCE):
        batch = shown.filter(pk__in=ids[offset : offset + MESSAGES_AT_ONCE])
        for message in batch.defer("text_key"):
            if message.removed_before:
                yield message.pk, GAP, ""
            if text := prose_of(message.parts, message.metadata.get("heading", "")):
                yield message.pk, message.role, text
