"""One message as HTML, for the admin, an export or a case's copy. `readable.css` has its styles."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from conversations.models import Message
from conversations.prose import file_names
from conversations.readable.markdown import link, render_markdown, render_plain
from conversations.sources.references import filled_in
from conversations.sources.resolving import HIDDEN
from plumbing.readable import render_value
from streams.models import Status

Part = dict[str, Any]
FileAddress = Callable[[Part], str]  # where a `file` part's file can be opened, if anywhere


def render_parts(parts: Iterable[Part], role: str, address_of: FileAddress = lambda _: "") -> SafeString:
    """Resolve the references for the reader first. Any that is left becomes a placeholder."""
    shown = (_part(_without_references(part), role, address_of) for part in parts)
    return format_html('<div class="readable">{}</div>', _joined(shown))


def _without_references(part: Part) -> Part:
    """A source keeps its reference beside its title, which is either resolved already or a neutral one."""
    return filled_in(part, lambda _: HIDDEN) if "output" in part else part


def status_note(status: str | None) -> str:
    """Empty for a message that is whole."""
    if status in (None, Status.COMPLETE):
        return ""
    notes = {Status.FAILED: _("This reply failed."), Status.CANCELED: _("This reply was stopped.")}
    return notes.get(Status(status), _("This reply was not finished yet."))


def _part(part: Part, role: str, address_of: FileAddress) -> str:
    match part["type"]:
        case "text" if role == Message.Role.USER:
            return render_plain(part["text"])
        case "text":
            return format_html('<div dir="auto">{}</div>', render_markdown(part["text"]))
        case "reasoning" if part["text"].strip():
            return _folded(_("The model's reasoning"), render_markdown(part["text"]))
        case "file":
            return _file(part, address_of(part))
        case "source-url":
            return _labelled(_("Source"), link(part["url"], part.get("title", "")))
        case "source-document":
            return _labelled(_("Source"), part.get("title", ""))
        case kind if kind == "dynamic-tool" or kind.startswith("tool-"):
            return _tool(part)
        case kind if kind.startswith("data-"):
            return _data(kind, part.get("data"))
    return ""


def _file(part: Part, address: str) -> str:
    name = next(iter(file_names([part])), _("Without a name"))
    return _labelled(_("File"), format_html('<a href="{}">{}</a>', address, name) if address else name)


def _tool(part: Part) -> str:
    name = part.get("toolName") or part["type"].removeprefix("tool-")
    sections = {
        _("What it was given"): part.get("input", part.get("rawInput")),
        _("What it answered"): _unpacked(part.get("output")),
        _("What went wrong"): part.get("errorText"),
    }
    filled = ((label, render_value(value)) for label, value in sections.items() if value not in (None, {}))
    body = format_html("<dl>{}</dl>", format_html_join("", '<dt>{}</dt><dd dir="auto">{}</dd>', filled))
    was_refused = part.get("approval", {}).get("approved") is False
    heading = (
        _("Was not allowed to use the tool “%(name)s”") if was_refused else _("Used the tool “%(name)s”")
    )
    return _folded(heading % {"name": name.replace("__", ": ").replace("_", " ")}, body)


def _unpacked(output: object) -> object:
    """Many tools answer with JSON in a text."""
    if isinstance(output, str) and output.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            return msgspec.json.decode(output)
    return output


def _data(kind: str, data: Any) -> str:
    match kind, data:
        case "data-progress", _:
            return ""
        case "data-notice", {"text": text}:
            return _note(text)
        case "data-omitted", _:
            return _note(_("Some earlier messages were too long for the model, and were left out."))
        case "data-summary", _:
            return _note(_("The model was given a summary of the earlier messages."))
        case "data-task", _:
            return _note(_("The model gave a task to a helper, whose reply follows."))
    return _folded(_("More information"), render_value(data))


def _note(text: str) -> str:
    return format_html('<p class="note" dir="auto">{}</p>', text)


def _labelled(label: str, content: str) -> str:
    return format_html('<p class="note">{}: <bdi>{}</bdi></p>', label, content)


def _folded(heading: str, body: str) -> str:
    return format_html('<details><summary>{}</summary><div dir="auto">{}</div></details>', heading, body)


def _joined(pieces: Iterable[str]) -> SafeString:
    return format_html_join("", "{}", ((piece,) for piece in pieces))
