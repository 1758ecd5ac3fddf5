"""ChatGPT hands over a canvas in a tool's call, and an image in its result. Both join the reply."""

import re

import msgspec

from conversations.imports import limits
from conversations.imports.chat import Node
from conversations.imports.formats import documents
from conversations.imports.formats.fields import Record, items, record, records_at, text_at
from conversations.imports.summary import Omission
from plumbing.text import clean_text

# These tools show images to the model alone: screenshots, and the pages of a PDF.
LOOKING = re.compile("browser|computer|container|file_search|myfiles_browser|web")
EVERYTHING = ".*"


class Update(msgspec.Struct):
    pattern: str
    replacement: str


class Canvas(msgspec.Struct):
    name: str = ""
    type: str = ""
    content: str = ""
    updates: list[Update] = []


def id_in(pointer: str) -> str:
    """A pointer is `file-service://ID` or `sediment://ID`."""
    return pointer.rpartition("://")[2]


def read_call(node: Node, message: Record) -> None:
    if text_at(message, "recipient").startswith("canmore."):
        _read_canvas(node, record(message.get("content")))
    if node.is_empty:
        node.omit(Omission.TOOL)
    node.leads_in = True


def read_result(node: Node, message: Record) -> None:
    if not LOOKING.match(text_at(message, "author", "name")):
        for pointer in dict.fromkeys(filter(None, _pointers(message))):
            node.attach("", id_in(pointer))
    if node.is_empty:
        node.omit(Omission.TOOL)
    node.role, node.leads_in = "assistant", True


def _pointers(message: Record) -> list[str]:
    """Of generated images, and of the charts that its code drew."""
    parts = records_at(record(message.get("content")), "parts")
    run = record(message.get("metadata")).get("aggregate_result")
    outputs = records_at(run, "messages") if isinstance(run, dict) else []
    return [text_at(each, "asset_pointer") or text_at(each, "image_url") for each in (*parts, *outputs)]


def _read_canvas(node: Node, content: Record) -> None:
    arguments = text_at(content, "text") or "".join(map(text_at, items(content.get("parts"))))
    try:
        canvas = msgspec.json.decode(arguments[: limits.MESSAGE_CHARACTERS], type=Canvas)
    except (msgspec.DecodeError, RecursionError):
        return
    if canvas.content:
        language = "markdown" if canvas.type == "document" else canvas.type.removeprefix("code/")
        node.say(documents.document(canvas.name, canvas.content, language), clean_text)
    for update in canvas.updates:
        if update.pattern == EVERYTHING:
            node.say(documents.document("", update.replacement, ""), clean_text)
        else:
            node.say(documents.change(update.pattern, update.replacement), clean_text)
