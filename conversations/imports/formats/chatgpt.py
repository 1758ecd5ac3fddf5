import re
from collections.abc import Iterator

from conversations.imports.chat import Chat, Node, gathered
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

# Private-use characters enclose a citation or a widget: its kind, then its arguments.
WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]")
ENTITY = re.compile('entity\ue202\\["[^"]*",\\s*"([^"]*)"')
# The older mark of a citation, such as 【2:0†source】. Code is matched too, so that a mark in it stays.
CODE_OR_MARK = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]*`)|【[^【】†\n]*†[^【】\n]*】", re.DOTALL)
CONTEXT = ("user_editable_context", "model_editable_context")


def recognises(item: Record) -> bool:
    return "mapping" in item or "current_node" in item or {"title", "create_time"} <= item.keys()


def translate(item: Record) -> Chat:
    entries = keyed(item.get("mapping"))
    parents = parents_by_child(entries, "children")
    return Chat(
        source="chatgpt",
        key=text(item.get("conversation_id") or item.get("id")),
        title=text(item.get("title")),
        time=moment(item.get("create_time")),
        nodes=gathered(
            _node(key, text(entry.get("parent")) or parents.get(key, ""), record(entry.get("message")))
            for key, entry in entries.items()
        ),
        current=text(item.get("current_node")),
        pinned=bool(item.get("is_starred") or item.get("pinned_time")),
        archived=bool(item.get("is_archived")),
    )


def _node(key: str, parent: str, message: Record) -> Node:
    content, metadata = record(message.get("content")), record(message.get("metadata"))
    role = text(record(message.get("author")).get("role"))
    node = Node(key, parent, role, moment(message.get("create_time")), text(metadata.get("model_slug")))
    if not message or content.get("content_type") == "reasoning_recap":
        node.role = ""  # the root, or "Thought for 5 seconds"
    elif metadata.get("is_visually_hidden_from_conversation") or content.get("content_type") in CONTEXT:
        node.omit(Omission.INSTRUCTIONS)
    elif role == "assistant" and message.get("recipient") not in (None, "", "all"):
        node.omit(Omission.TOOL)
    elif node.admit():
        _read_content(node, content)
        _read_sources(node, metadata)
        node.omit(Omission.FILE, len(items(metadata.get("attachments"))) - node.left_out.count(Omission.FILE))
    return node


def _read_content(node: Node, content: Record) -> None:
    for thought in records(content.get("thoughts")):
        node.think(text(thought.get("content") or thought.get("summary")))
        node.leads_in = True
    for part in items(content.get("parts")) or [content.get("text")]:
        if isinstance(part, dict) and "text" not in part:
            node.omit(Omission.FILE)
        else:
            words = text(part["text"] if isinstance(part, dict) else part)
            node.say(words, _without_widgets if node.role == "assistant" else str)


def _without_widgets(words: str) -> str:
    return CODE_OR_MARK.sub(r"\1", WIDGET.sub(_shown, words))


def _shown(widget: re.Match[str]) -> str:
    """The name of a person or a place is part of its sentence."""
    return entity[1] if (entity := ENTITY.match(widget[1] or "")) else ""


def _read_sources(node: Node, metadata: Record) -> None:
    references = records(metadata.get("content_references"))
    pages = [page for reference in references for page in _pages_of(reference)]
    titles = {url: text_at(page, "title") for page in pages if (url := text_at(page, "url"))}
    for citation in records_at(metadata, "citations"):
        source = text_at(citation, "metadata", "url") or text_at(citation, "metadata", "name")
        titles[source] = titles.get(source) or text_at(citation, "metadata", "title")
    node.cite_all(titles)


def _pages_of(reference: Record) -> Iterator[Record]:
    for page in (reference, *records_at(reference, "items"), *records_at(reference, "sources")):
        yield page
        yield from records_at(page, "supporting_websites")
