import io

from conversations.imports.importer import Progress, import_chats
from conversations.models import text_of
from tests.conversations.imports.exports import START


def bring(user, data, on_batch=lambda: None):
    import_chats(user, io.BytesIO(data), progress := Progress(), on_batch)
    return progress.summary


def held_by(user):
    """For each title: the current message's text, and each message with its parent's text and its time."""
    return {
        member.conversation.title: (
            text_of(member.current.parts),
            [_told(message) for message in member.conversation.messages.order_by("position")],
        )
        for member in user.memberships.all()
    }


def _told(message):
    reasoning = "".join(part["text"] for part in message.parts if part["type"] == "reasoning")
    parent = message.parent and text_of(message.parent.parts)
    return parent, message.role, text_of(message.parts), reasoning, message.created_at.timestamp() - START
