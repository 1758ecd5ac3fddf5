"""What a case needs to know of a conversation: which strings are words, and where else they are kept."""

import re
from typing import Any

from accounts import restriction
from accounts.models import User
from conversations import deleting, events, titles
from conversations.attachments import texts
from conversations.attachments.actions import url_of
from conversations.attachments.discarding import discard
from conversations.models import Attachment, Conversation, FileText, Message, Removal, Summary
from conversations.prose import prose_of
from conversations.search import search_key
from conversations.sources.records import sources_removed
from plumbing.privacy_registry import KEY, Path, Row, store_values
from streams import log
from streams.log.housekeeping import prune_log
from streams.models import StreamSession

OURS = "steadychat"  # our own entry among the providers' metadata
PROVIDER_STATE = frozenset({"providerMetadata", "callProviderMetadata", "resultProviderMetadata"})
# What a model or a tool put below one of these has any shape, so its keys and numbers are words too.
FREE_FORM = frozenset({"input", "inputSchemaInput", "output", "arguments"})
CODES = frozenset(
    {"type", "state", "id", "toolCallId", "toolName", "sourceId", "mediaType", "signature", "inputEncoding"}
)
OWN_ADDRESSES = ("/api/attachments/", "/c/", "data:")
ID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
PLAIN_TEXT = "text/plain"
NO_TEXT = "[This file was removed.]"


def is_text(path: Path, value: str | int) -> bool:
    """For a message's parts and a tool's run, whose own keys, ids and addresses programs rely on."""
    is_key = path[-1] is KEY
    if FREE_FORM.intersection(path[:-2] if is_key else path):
        return True
    if is_key or not isinstance(value, str) or path[-1] in CODES:
        return False
    if "data" in path and ID.fullmatch(value):  # such as that of a sub-agent
        return False
    if path[-1] == "url":
        return not value.startswith(OWN_ADDRESSES)
    return OURS in path or not PROVIDER_STATE.intersection(path)


def readable_messages(messages: list[Message]) -> list[Message]:
    """A reply that is being written has its text in its log. So has one that ended just after it was read."""
    unfinished = set(StreamSession.objects.unfinished().ids()) if messages else set()
    deleted = set(Removal.objects.values_list("pk", flat=True)) if messages else set()
    for message in messages:
        if message.pk in unfinished or not message.parts:
            message.parts = log.fold(message.pk).parts
    return [message for message in messages if message.conversation_id not in deleted]


def readable_summaries(summaries: list[Summary]) -> list[Summary]:
    withheld = set(map(str, User.objects.filter(restriction.withheld()).values_list("pk", flat=True)))
    return [summary for summary in summaries if withheld.isdisjoint(summary.authors)]


def redact_message(message: Message, values: Row) -> None:
    """A title or a summary that was made from it may say the same in other words, so these go."""
    conversation = Conversation.objects.get(pk=message.conversation_id)
    if titles.may_come_from(conversation, [message.pk]):
        titles.clear_title(conversation)
    parts = [_without_provider_state(part) for part in values.get("parts", message.parts)]
    key = "" if message.caller_id else search_key(prose_of(parts))
    Message.with_tasks.filter(pk=message.pk).update(parts=parts, text_key=key)
    prune_log(message.pk)
    conversation.summaries.filter(last__position__gte=message.position).delete()
    sources_removed([message.pk])
    events.messages_changed(conversation.pk)


def _without_provider_state(part: dict[str, Any]) -> dict[str, Any]:
    """It may be an encrypted copy, and a provider refuses a signature once the signed text has changed."""
    ours = {name: {OURS: part[name][OURS]} for name in PROVIDER_STATE if OURS in part.get(name, ())}
    return {name: value for name, value in part.items() if name not in PROVIDER_STATE} | ours


def redact_attachment(attachment: Attachment, values: Row) -> None:
    """Its file cannot be redacted, and no search would find that again. So only its text stays."""
    if not values:
        return
    discard(attachment)
    name, shared_text = values.get("name", attachment.name), attachment.file_text_id
    job = attachment.recognition
    is_unread_image = attachment.pieces and job
    text = values.get("text") or ("" if is_unread_image else attachment.text)
    fields = texts.fields_of(name, text or NO_TEXT)
    left_out = texts.left_out_with(attachment.file_text, job.scans_left if job else 0)
    own_text = FileText.objects.create(user_id=attachment.user_id, left_out=left_out, **fields)
    as_text = {"file": "", "picture": "", "pieces": 0, "size": 0, "media_type": PLAIN_TEXT}
    store_values(attachment, {"name": name, "file_text": own_text} | as_text)
    texts.delete_if_unused(shared_text)
    if message := attachment.message:
        for part in message.parts:
            if part["type"] == "file" and part["url"] == url_of(attachment):
                part["mediaType"] = PLAIN_TEXT
        message.save(update_fields=["parts"])


def erase_message(message: Message) -> None:
    conversation = Conversation.objects.get(pk=message.conversation_id)
    deleting.remove_messages(conversation, deleting.with_answers([message.pk]))


def redact_title(conversation: Conversation, values: Row) -> None:
    if not any(map(str.isalnum, title := values.get("title", conversation.title))):
        titles.clear_title(conversation)
        return
    titles.set_title(conversation, title, conversation.title_author_id, typed=bool(conversation.title_typed))
    sources_removed([conversation.pk])
    events.conversation_changed(conversation.pk)
