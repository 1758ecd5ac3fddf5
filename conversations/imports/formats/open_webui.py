import html
import re
from collections import Counter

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
        left_out=Counter([Omission.INSTRUCTIONS] if text_at(chat, "params", "system") else []),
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
        for part in records_at(message, "content"):
            if "image_url" in part:
                node.attach("", text_at(part, "image_url", "url"))
        _read_sources(node, message)
    return node


def _read_file(node: Node, file: object) -> None:
    """Of a document the export has the text. Of an image it has the bytes, or only its server's address."""
    name = text_at(file, "name") or text_at(file, "file", "filename")
    content = text_at(file, "file", "data", "content") or text_at(file, "content")
    if name.startswith(PASTED):
        node.paste(name, content)
    else:
        node.attach(name, text_at(file, "url"), content)


def _read_sources(node: Node, message: Record) -> None:
    """Each once and in order, so that the numbers in the reply's text still lead to them."""
    sources = records_at(message, "sources") or records_at(message, "citations")
    cited = (
        _cited(source, passage) for source in sources for passage in records_at(source, "metadata") or [{}]
    )
    for url, title in {url or title: (url, title) for url, title in cited}.values():
        node.cite(url, title)


def _cited(source: Record, passage: Record) -> tuple[str, str]:
    """A web page's address and title, or only a document's name."""
    name = text_at(source, "source", "name")
    addresses = (text_at(passage, "source"), text_at(passage, "url"), text_at(source, "source", "url"), name)
    if url := next(filter(WEB_ADDRESS.fullmatch, addresses), ""):
        return url, text_at(passage, "title")
    return "", text_at(passage, "name") or name or text_at(passage, "source")


def _read_output(node: Node, entry: Record) -> None:
    match entry.get("type"):
        case "message":
            node.say(_words(entry.get("content")))
        case "reasoning":
            node.think(_words(entry.get("content") or entry.get("summary")))
        case _:
            node.omit(Omission.TOOL)
            for file in records_at(entry, "files"):
                _read_file(node, file)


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
