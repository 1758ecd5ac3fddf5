import re
from collections.abc import Iterator
from functools import partial

from conversations.imports.chat import Chat, Node, gathered
from conversations.imports.formats import documents
from conversations.imports.formats.fields import Record, items, moment, record, records, text, text_at
from conversations.imports.summary import Omission

PASTED = re.compile(r"(paste(-\d+)?\.txt)?")
LANGUAGES = {
    "text/markdown": "markdown",
    "text/html": "html",
    "image/svg+xml": "svg",
    "application/vnd.ant.mermaid": "mermaid",
    "application/vnd.ant.react": "jsx",
}
OUTPUTS = "/mnt/user-data/outputs/"  # where it writes the files that it hands to the user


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
        if PASTED.fullmatch(name):
            node.paste(name or "paste.txt", text_at(attachment, "extracted_content"))
        else:
            node.attach(name, text=text_at(attachment, "extracted_content"))
    for file in items(message.get("files")):
        if not (name := text_at(file, "file_name")) or name not in names:
            node.attach(name)


def _read_block(node: Node, block: Record) -> None:
    match text(block.get("type")):
        case "thinking":
            node.think(text(block.get("thinking")))
        case "text" | "voice_note" | "":
            node.say(text(block.get("text")))
            for citation in records(block.get("citations")):
                page = record(citation.get("details")) or citation
                node.cite(text(page.get("url")), text(page.get("title")))
        case "tool_use" if written := _written_by(block):
            node.say(written)
        case "tool_use" | "tool_result":
            node.omit(Omission.TOOL)
        case "token_budget":
            pass
        case _:
            node.omit(Omission.OTHER)


def _written_by(call: Record) -> str:
    """The artifact that a tool call makes or changes, if it does."""
    given = partial(text_at, call, "input")
    is_artifact, is_output = call.get("name") == "artifacts", given("path").startswith(OUTPUTS)
    if is_artifact and given("content"):
        language = given("language") or LANGUAGES.get(given("type"), "")
        return documents.document(given("title"), given("content"), language)
    if is_output and given("file_text"):
        name = given("path").removeprefix(OUTPUTS)
        language = "markdown" if name.endswith(".md") else name.rpartition(".")[2]
        return documents.document(name, given("file_text"), language)
    if (is_artifact or is_output) and given("old_str"):
        return documents.change(given("old_str"), given("new_str"))
    return ""
