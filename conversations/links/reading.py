"""What a link shows: the text of its branch, a page at a time."""

from dataclasses import dataclass

from django.db.models import F

from accounts.models import Token
from conversations import tree
from conversations.links.policy import load_policy
from conversations.models import Link, Message
from conversations.prose import prose_of

PAGE_MESSAGES = 100
PAGE_CHARACTERS = 200_000  # the message that passes this is the page's last
MESSAGES_AT_ONCE = 10


@dataclass
class Excerpt:
    messages: list[tuple[str, str]]  # role and text
    next: int | None  # where the following page starts


def open_link(token: str) -> Link | None:
    working = Link.objects.filter(
        creator__is_active=True, creator__restricted=False, conversation__members__user=F("creator")
    )
    link = working.filter(digest=Token.hash(token)).select_related("conversation__title_author").first()
    return link if link and load_policy().allowed else None


def read(link: Link, start: int) -> Excerpt:
    end = Message.objects.filter(pk=link.message_id).only("conversation", "position").first()
    rest = tree.branch_to(end)[start:] if end else []
    shown = Message.objects.filter(author__restricted=False).order_by("position")
    messages: list[tuple[str, str]] = []
    room = PAGE_CHARACTERS
    for offset in range(0, min(len(rest), PAGE_MESSAGES), MESSAGES_AT_ONCE):
        batch = shown.filter(pk__in=rest[offset : offset + MESSAGES_AT_ONCE])
        for pk, role, parts in batch.values_list("pk", "role", "parts"):
            if room <= 0:
                return Excerpt(messages, start + rest.index(pk))
            if text := prose_of(parts):
                messages.append((role, text))
                room -= len(text)
    return Excerpt(messages, start + PAGE_MESSAGES if len(rest) > PAGE_MESSAGES else None)
