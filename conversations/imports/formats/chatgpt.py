import re
from collections.abc import Iterator
from urllib.parse import unquote

from conversations.imports.chat import Chat, File, Node, gathered
from conversations.imports.formats import chatgpt_tools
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
from conversations.models import text_of

# Private-use characters enclose a citation or a widget: its kind, then its arguments.
WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]")
ENTITY = re.compile('entity\ue202\\["[^"]*",\\s*"([^"]*)"')
# The older mark of a citation, such as 【2:0†source】. Code is matched too, so that a mark in it stays.
CODE_OR_MARK = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]*`)|【[^【】†\n]*†[^【】\n]*】", re.DOTALL)
# A link to a file that its code wrote.
SANDBOX_LINK = re.compile(r"\]\(sandbox:/mnt/data/([^)\n]{1,255})\)")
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
        chatgpt_tools.read_call(node, message)
    elif role == "tool":
        chatgpt_tools.read_result(node, message)
    elif node.admit():
        _read_content(node, content)
        _read_sources(node, metadata)
        _read_files(node, content, metadata)
    return node


def _read_content(node: Node, content: Record) -> None:
    for thought in records(content.get("thoughts")):
        node.think(text(thought.get("content") or thought.get("summary")))
        node.leads_in = True
    for part in items(content.get("parts")) or [content.get("text")]:
        if not isinstance(part, dict) or "text" in part:
            words = text(part["text"] if isinstance(part, dict) else part)
            node.say(words, _without_widgets if node.role == "assistant" else str)
        elif not _file_id(part):
            node.omit(Omission.OTHER)


def _read_files(node: Node, content: Record, metadata: Record) -> None:
    """An image is among the parts, and mostly among the attachments too, which have its name."""
    parts = {_file_id(part): part for part in records_at(content, "parts") if _file_id(part)}
    for attachment in records_at(metadata, "attachments"):
        parts.pop(key := text_at(attachment, "id"), None)
        node.attach(text_at(attachment, "name"), key)
    for key, part in parts.items():
        node.files.append(File("", key, is_recording="audio" in text_at(part, "content_type")))
    if node.role == "assistant":
        for name in dict.fromkeys(SANDBOX_LINK.findall(text_of(node.parts))):
            node.attach(unquote(name))


def _file_id(part: Record) -> str:
    pointer = text_at(part, "asset_pointer") or text_at(part, "audio_asset_pointer", "asset_pointer")
    return chatgpt_tools.id_in(pointer)


def _without_widgets(words: str) -> str:
    return CODE_OR_MARK.sub(r"\1", WIDGET.sub(_shown, words))


def _shown(widget: re.Match[str]) -> str:
    """The name of a person or a place is part of its sentence."""
    return entity[1] if (entity := ENTITY.match(widget[1] or "")) else ""


def _read_sources(node: Node, metadata: Record) -> None:
    references = records(metadata.get("content_references"))
    pages = [page for reference in references for page in _pages_of(reference) if text_at(page, "url")]
    pages += [reference for reference in references if reference.get("type") == "file"]
    pages += [citation.get("metadata") or {} for citation in records_at(metadata, "citations")]
    sources: dict[str, tuple[str, str]] = {}
    for page in pages:
        url, title = text_at(page, "url"), text_at(page, "title") or text_at(page, "name")
        if title or url not in sources:
            sources[url or title] = url, title
    for url, title in sources.values():
        node.cite(url, title)


def _pages_of(reference: Record) -> Iterator[Record]:
    for page in (reference, *records_at(reference, "items"), *records_at(reference, "sources")):
        yield page
        yield from records_at(page, "supporting_websites")
