"""A conversation as every translator gives it. Parts are made here, so none comes from a file as it is."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from conversations.imports import inline_images, limits
from conversations.imports.summary import Omission

ROLES = ("user", "assistant")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S{0,2000}")

Tidy = Callable[[str], str]  # takes a product's own markup out of a text


class TooManyParts(Exception):
    pass


@dataclass(frozen=True, slots=True)
class File:
    """What a message says of a file. `Contents` finds its bytes later, and only within the export."""

    name: str
    address: str = ""  # its id in the export, or a data URL
    text: str = ""  # for want of its bytes
    is_paste: bool = False  # so it is needless beside a message that holds its text
    is_recording: bool = False


@dataclass(slots=True)
class Node:
    """One without parts or files is dropped later, and its children move up."""

    key: str
    parent: str
    role: str
    time: datetime | None = None
    model: str = ""
    leads_in: bool = False  # it is the start of the reply that follows it
    parts: list[dict[str, str]] = field(default_factory=list)
    characters: int = 0  # of the parts, as the translator gave them
    files: list[File] = field(default_factory=list)
    left_out: list[Omission] = field(default_factory=list)
    removed_before: bool = False
    removed_after: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.parts or self.files)

    def say(self, text: str, tidy: Tidy = str) -> None:
        self._write("text", text, tidy)

    def think(self, text: str, tidy: Tidy = str) -> None:
        if self.role == "assistant":
            self._write("reasoning", text, tidy)

    def attach(self, name: str, address: str = "", text: str = "") -> None:
        self.files.append(File(name, address, self._without_images(text)))

    def paste(self, name: str, text: str) -> None:
        """It is a file only if the message has no room for it, or was imported earlier without it."""
        text = self._without_images(text)
        if self.characters + len(text) <= limits.MESSAGE_CHARACTERS:
            self.say(text)
        self.files.append(File(name, text=text, is_paste=True))

    def cite(self, url: str, title: str) -> None:
        """Without an address, it is a document that has only a name. Any but a web address is left out."""
        title = title.strip()[:500]
        if self.role != "assistant":
            self.omit(Omission.CITATION)
        elif WEB_ADDRESS.fullmatch(url):
            self._add({"type": "source-url", "sourceId": url, "url": url, "title": title or url})
        elif title and not url:
            self._add(
                {"type": "source-document", "sourceId": title, "mediaType": "text/plain", "title": title}
            )
        else:
            self.omit(Omission.CITATION)

    def omit(self, kind: Omission, count: int = 1) -> None:
        self.left_out += [kind] * count

    def admit(self) -> bool:
        """Whether its role is one that is kept. If not, it is counted."""
        if self.role not in ROLES:
            kinds = {"tool": Omission.TOOL, "system": Omission.INSTRUCTIONS}
            self.omit(kinds.get(self.role, Omission.OTHER))
        return self.role in ROLES

    def _write(self, kind: str, text: str, tidy: Tidy) -> None:
        """A text that is too long is left out later, and cutting it up first would take much memory."""
        text = self._without_images(text)
        if (text := tidy(text) if len(text) <= limits.MESSAGE_CHARACTERS else text).strip():
            self._add({"type": kind, "text": text})

    def _without_images(self, text: str) -> str:
        """An image that was set aside from a text becomes a file, and leaves its description."""
        for image in inline_images.IN_MARKDOWN.finditer(text):
            self.attach("", image["address"])
        return inline_images.IN_MARKDOWN.sub(r"\g<description>", text)

    def _add(self, part: dict[str, str]) -> None:
        if len(self.parts) >= limits.CONVERSATION_PARTS:
            raise TooManyParts
        self.parts.append(part)
        self.characters += len(part.get("text") or part["sourceId"])


def gathered(nodes: Iterable[Node]) -> list[Node]:
    """Takes them one at a time, since a few bytes of a file can make a part of hundreds."""
    kept, parts = [], 0
    for node in nodes:
        if (parts := parts + (len(node.parts) + len(node.files) or 1)) > limits.CONVERSATION_PARTS:
            raise TooManyParts
        kept.append(node)
    return kept


@dataclass
class Chat:
    source: str
    key: str
    title: str
    time: datetime | None
    nodes: list[Node]
    current: str = ""
    pinned: bool = False
    archived: bool = False
    temporary: bool = False
    holds_recall: bool = False
    has_gaps: bool = False  # its title may have gone with a message, and is not made again from the rest
    left_out: Counter[Omission] = field(default_factory=Counter)
