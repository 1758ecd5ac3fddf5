"""One translator for each product. They do no I/O."""

from conversations.imports.chat import Chat
from conversations.imports.formats import chatgpt, claude, open_webui, steadychat
from conversations.imports.formats.fields import Record


def translate(item: Record) -> Chat | None:
    """None if it is no product's conversation. Raises `Damaged` or `TooManyParts`."""
    for product in (steadychat, chatgpt, claude, open_webui):
        if product.recognises(item):
            chat: Chat = product.translate(item)
            return chat
    return None
