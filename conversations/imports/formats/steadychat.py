"""A conversation's download. The rows of a personal export are put into the same form first."""

from conversations.imports.chat import Chat, Node, gathered
from conversations.imports.formats.fields import Record, moment, record, records, text, text_at
from conversations.imports.summary import ImportRefused, Omission

SOURCE = "steadychat"
FORMAT, EXPORT_FORMAT, VERSION = "steadychat.conversation", "steadychat-user-export", 1


def recognises(item: Record) -> bool:
    return item.get("format") == FORMAT


def refuse_newer(item: Record) -> None:
    """For any object of a file: a personal export names its version in a manifest, apart from its rows."""
    version = item.get("version") or VERSION
    if item.get("format") in (FORMAT, EXPORT_FORMAT) and version not in (VERSION, str(VERSION)):
        raise ImportRefused(
            "unsupported", "This file is from a newer Steadychat. This server has to be upgraded first."
        )


def translate(item: Record) -> Chat:
    messages = records(item.get("messages"))
    return Chat(
        source=SOURCE,
        key=text(item.get("id")),
        title=text(item.get("title")),
        time=moment(item.get("created_at")),
        nodes=gathered(_node(message, f"#{number}") for number, message in enumerate(messages)),
        current=text(item.get("current")),
        pinned=bool(item.get("pinned")),
        archived=bool(item.get("archived")),
        temporary=bool(item.get("temporary")),
        holds_recall=bool(item.get("holds_recall")),
        has_gaps=any(message.get("removed_before") for message in messages),
    )


def conversation_of(row: Record) -> object:
    """The id of the conversation that a row of a personal export describes, if it is such a row."""
    if "title_author" in row:
        return row.get("id")
    return row.get("conversation") if "parts" in row or "joined_at" in row else None


def is_attachment(row: Record) -> bool:
    return {"id", "message", "media_type", "file"} <= row.keys()


def from_rows(key: str, rows: list[Record]) -> Record:
    """Takes rows in order of position, and closes the gaps that other people's messages have left."""
    messages = [row for row in rows if "parts" in row and not row.get("caller")]
    known = {None, *(text(message.get("id")) for message in messages)}
    for before, message in zip([{}, *messages], messages, strict=False):
        if (text(message.get("parent")) or None) not in known:
            message["parent"] = before.get("id")
    about = {name: value for row in rows if "parts" not in row for name, value in row.items()}
    return about | {"format": FORMAT, "id": key, "messages": messages}


def _node(message: Record, spare_key: str) -> Node:
    key, parent, role = (text(message.get(name)) for name in ("id", "parent", "role"))
    model = text(record(message.get("metadata")).get("model"))
    node = Node(key or spare_key, parent, role, moment(message.get("created_at")), model)
    node.removed_before = bool(message.get("removed_before"))
    node.removed_after = bool(message.get("removed_after"))
    if node.admit():
        for part in records(message.get("parts")):
            _read_part(node, part)
    return node


def _read_part(node: Node, part: Record) -> None:
    match text(part.get("type")):
        case "text":
            node.say(text(part.get("text")))
        case "reasoning":
            node.think(text(part.get("text")))
        case "source-url":
            node.cite(text(part.get("url")), text(part.get("title")))
        case "source-document":
            node.cite("", text(part.get("title")))
        case "file":
            name = text_at(part, "filename") or text_at(part, "providerMetadata", "steadychat", "filename")
            node.attach(name, text_at(part, "url").removeprefix("/api/attachments/").removesuffix("/"))
        case "step-start":
            pass
        case kind:
            node.omit(Omission.TOOL if "tool" in kind.split("-")[:2] else Omission.OTHER)
