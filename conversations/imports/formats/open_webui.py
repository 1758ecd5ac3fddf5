import html
import re

from conversations.imports.chat import WEB_ADDRESS, Chat, Node, gathered
from conversations.imports.formats.fields import (
    Record,
    items,
    keyed,
    moment,
    parents_by_child,
    record,
    records,
    records_at,
    text,
    text_at,
)
from conversations.imports.summary import Omission

# A block that was never closed runs to the end.
DETAILS = re.compile(
    r'<details\s+type="(reasoning|tool_calls|code_interpreter)"[^<>]*>\s*'
    r"(?:<summary>[^<]*</summary>)?(.*?)(?:</details>|\Z)",
    re.DOTALL,
)
QUOTE_MARK = re.compile("^> ?", re.MULTILINE)
PASTED = "Pasted_Text_"


def recognises(item: Record) -> bool:
    chat = item["chat"] if isinstance(item.get("chat"), dict) else item
    return "history" in chat or ("messages" in chat and (chat is not item or "models" in chat))


def translate(item: Record) -> Chat:
    chat = record(item.get("chat")) or item
    history = record(chat.get("history"))
    return Chat(
        source="open-webui",
        key=text(item.get("id") or chat.get("id")),
        title=text(item.get("title") or chat.get("title")),
        time=moment(item.get("created_at") or chat.get("timestamp")),
        nodes=_tree(keyed(history.get("messages"))) or _chain(records(chat.get("messages"))),
        current=text(history.get("currentId")),
        pinned=bool(item.get("pinned")),
        archived=bool(item.get("archived")),
    )


def _tree(messages: dict[str, Record]) -> list[Node]:
    parents = parents_by_child(messages, "childrenIds")
    return gathered(
        _node(key, text(each.get("parentId")) or parents.get(key, ""), each) for key, each in messages.items()
    )


def _chain(messages: list[Record]) -> list[Node]:
    keys = [text(message.get("id")) or f"#{number}" for number, message in enumerate(messages)]
    return gathered(map(_node, keys, ["", *keys], messages))


def _node(key: str, parent: str, message: Record) -> Node:
    role, model = text(message.get("role")), text(message.get("model"))
    node = Node(key, parent, role, moment(message.get("timestamp")), model)
    if node.admit():
        for entry in records(message.get("output")):
            _read_output(node, entry)
        if not any(part["type"] == "text" for part in node.parts):
            _read_content(node, _words(message.get("content")))
        for file in items(message.get("files")):
            _read_file(node, file)
        _read_sources(node, message)
    return node


def _read_file(node: Node, file: object) -> None:
    """Only a long paste is kept. Of a document the model got passages, and the whole may fit no context."""
    if text_at(file, "name").startswith(PASTED):
        node.attach(text_at(file, "file", "data", "content"))
    else:
        node.omit(Omission.FILE)


def _read_sources(node: Node, message: Record) -> None:
    titles = {}
    for source in records_at(message, "sources") or records_at(message, "citations"):
        for passage in records_at(source, "metadata") or [{}]:
            addresses = (
                text_at(passage, "source"),
                text_at(passage, "url"),
                text_at(source, "source", "url"),
            )
            url = next(filter(WEB_ADDRESS.fullmatch, addresses), addresses[0])
            titles[url] = text_at(passage, "title")
    node.cite_all(titles)


def _read_output(node: Node, entry: Record) -> None:
    match entry.get("type"):
        case "message":
            node.say(_words(entry.get("content")))
        case "reasoning":
            node.think(_words(entry.get("content") or entry.get("summary")))
        case _:
            node.omit(Omission.TOOL)


def _read_content(node: Node, content: str) -> None:
    if node.role == "user":
        node.say(content)
        return
    blocks_are_known = bool(node.parts or node.left_out)  # from `output`
    before, *rest = DETAILS.split(content)
    node.say(before.rstrip() if rest else before)
    for kind, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if kind == "reasoning" and not blocks_are_known:
            node.think(inside.strip(), _unquoted)
        elif not blocks_are_known:
            node.omit(Omission.TOOL)
        node.say(after.strip())


def _unquoted(thought: str) -> str:
    return html.unescape(QUOTE_MARK.sub("", thought))


def _words(content: object) -> str:
    if isinstance(content, list):
        return "".join(text(each.get("text") if isinstance(each, dict) else each) for each in content)
    return text(content)
