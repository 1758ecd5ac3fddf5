import re
from collections.abc import Iterator

from conversations.imports.chat import Chat, Node, gathered
from conversations.imports.formats.fields import Record, items, moment, record, records, text, text_at
from conversations.imports.summary import Omission

OMITTED = {"tool_use": Omission.TOOL, "tool_result": Omission.TOOL, "image": Omission.FILE}
PASTED = re.compile(r"paste(-\d+)?\.txt")


def recognises(item: Record) -> bool:
    return "chat_messages" in item


def translate(item: Record) -> Chat:
    return Chat(
        source="claude",
        key=text(item.get("uuid")),
        title=text(item.get("name")),
        time=moment(item.get("created_at")),
        nodes=gathered(_nodes(records(item["chat_messages"]))),
        current=text(item.get("current_leaf_message_uuid")),
        pinned=bool(item.get("is_starred")),
    )


def _nodes(messages: list[Record]) -> Iterator[Node]:
    previous = ""  # older exports have one branch, and name no parents
    for number, message in enumerate(messages):
        key = text(message.get("uuid")) or f"#{number}"
        yield _node(key, text(message.get("parent_message_uuid")) or previous, message)
        previous = key


def _node(key: str, parent: str, message: Record) -> Node:
    sender = text(message.get("sender"))
    node = Node(key, parent, "user" if sender == "human" else sender, moment(message.get("created_at")))
    if node.admit():
        for block in records(message.get("content")):
            _read_block(node, block)
        if not node.parts and not node.left_out:  # otherwise it repeats the blocks
            node.say(text(message.get("text")))
        _read_files(node, message)
    return node


def _read_files(node: Node, message: Record) -> None:
    """A long paste is an attachment too. An attachment comes with its text, and may be among the `files`."""
    names = set()
    for attachment in items(message.get("attachments")):
        names.add(name := text_at(attachment, "file_name"))
        node.attach(text_at(attachment, "extracted_content"), "" if PASTED.fullmatch(name) else name)
    others = [file for file in items(message.get("files")) if text_at(file, "file_name") not in names]
    node.omit(Omission.FILE, len(others))


def _read_block(node: Node, block: Record) -> None:
    match text(block.get("type")):
        case "thinking":
            node.think(text(block.get("thinking")))
        case "text" | "voice_note" | "":
            node.say(text(block.get("text")))
            for citation in records(block.get("citations")):
                page = record(citation.get("details")) or citation
                node.cite(text(page.get("url")), text(page.get("title")))
        case "token_budget":
            pass
        case kind:
            node.omit(OMITTED.get(kind, Omission.OTHER))
