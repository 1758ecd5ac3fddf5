"""Answers a request with a page: of excerpts for a search, and of whole messages for a lookup."""

from uuid import UUID

from django.db.models import QuerySet

from accounts import restriction
from assistant.tools.base import ToolError
from conversations.models import Conversation, Message
from conversations.prose import prose_of
from conversations.search.hits import NEWEST_FIRST, messages_matching
from conversations.search.keys import phrases_of
from conversations.search.snippets import pattern_of, start_of
from conversations.tree import was_canceled
from toolkit.recall.page import Page, Passage, attributes, title_of
from toolkit.recall.request import Request

HITS = 8
EXCERPT_CHARACTERS = 600
PAGE_CHARACTERS = 16_000  # of the messages' text; what is said about them comes on top
PAGE_MESSAGES = 40
MESSAGES_AT_ONCE = 5

NOT_FOUND = "There is no such conversation or message among those that you can recall."


def find(conversations: QuerySet[Conversation], request: Request) -> Page:
    try:
        if request.conversation:
            conversations = conversations.filter(pk=_id(request.conversation))
        return (_read if request.is_lookup else _search)(conversations, request)
    except ToolError as error:
        return Page(str(error), failed=True)


def _id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise ToolError("That is not an id. Take one from the result of a search.") from None


def _search(conversations: QuerySet[Conversation], request: Request) -> Page:
    if not (phrases := phrases_of(request.query)):
        raise ToolError("Give words to search for, or the id of a conversation or a message to read.")
    matching = messages_matching(conversations, request.query).exclude(was_canceled()).order_by(*NEWEST_FIRST)
    if not (hits := list(matching[request.offset : request.offset + HITS + 1])):
        return Page(
            "There are no more." if request.offset else "Nothing was found. Try fewer or other words."
        )
    pattern, passages, blocks = pattern_of(phrases), [], []
    for hit in hits[:HITS]:
        start = start_of(text := prose_of(hit.parts), pattern)
        passages.append(passage := Passage(hit, start, text[start : start + EXCERPT_CHARACTERS]))
        blocks.append(
            passage.quoted(len(text), conversation=hit.conversation_id, title=title_of(hit.conversation_id))
        )
    if len(hits) > HITS:
        blocks.append(f"For older ones, search again with offset={request.offset + HITS}.")
    return Page("\n\n".join(blocks), tuple(passages), tuple(passage.citation for passage in passages))


def _read(conversations: QuerySet[Conversation], request: Request) -> Page:
    messages = Message.objects.filter(
        restriction.usable("author"), conversation__in=conversations.values("pk")
    )
    messages = messages.exclude(was_canceled()).defer("text_key").order_by("position")
    first = (messages.filter(pk=_id(request.message)) if request.message else messages).first()
    if first is None:
        raise ToolError(NOT_FOUND)
    onwards = messages.filter(conversation=first.conversation_id, position__gte=first.position)
    passages, blocks = _fill(onwards, request.offset)
    head = f"Conversation {attributes(id=first.conversation_id, title=title_of(first.conversation_id))}"
    if not passages:  # without the title, so that the reply has drawn on nothing
        return Page("\n\n".join(["There is no text here.", *blocks]))
    return Page("\n\n".join([head, *blocks]), tuple(passages), (passages[0].citation,))


def _fill(messages: QuerySet[Message], offset: int) -> tuple[list[Passage], list[str]]:
    """In the order of writing, so with every version of a message. The offset is within the first."""
    passages: list[Passage] = []
    blocks: list[str] = []
    room, previous = PAGE_CHARACTERS, None
    for count, message in enumerate(messages[: PAGE_MESSAGES + 1].iterator(MESSAGES_AT_ONCE)):
        text = prose_of(message.parts)
        if shown := text[offset : offset + room] if count < PAGE_MESSAGES else "":
            fork = (
                {"follows": message.parent_id or "nothing"} if count and message.parent_id != previous else {}
            )
            passages.append(passage := Passage(message, offset, shown))
            blocks.append(passage.quoted(len(text), **fork))
        if (end := offset + len(shown)) < len(text) or count == PAGE_MESSAGES:
            return passages, [*blocks, f"To read on, ask for message={message.pk} with offset={end}."]
        room, offset, previous = room - len(shown), 0, message.pk
    return passages, blocks
