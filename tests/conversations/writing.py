"""Puts finished messages into a conversation, without a worker."""

from conversations import access, tree


def text(words):
    return {"type": "text", "text": words}


def write(client, conversation, *contents, parent="current"):
    """Questions and replies in turn, each a text or a list of parts. Returns their ids."""
    member = access.membership(client.user, conversation)
    start = end = member.current_id if parent == "current" else parent
    ids = []
    for number, content in enumerate(contents):
        parts = [text(content)] if isinstance(content, str) else content
        message = tree.append(member, ("user", "assistant")[number % 2], end, parts=parts)
        ids.append(str(end := message.pk))
    tree.move_on(member, start, message)
    return ids
