"""A conversation as every translator gives it. Parts are made here, so none comes from a file as it is."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from conversations.imports import limits
from conversations.imports.summary import Omission

ROLES = ("user", "assistant")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S{0,2000}")

Tidy = Callable[[str], str]  # takes a product's own markup out of a text


class TooManyParts(Exception):
    pass


@dataclass(slots=True)
class Node:
    """One without parts is dropped later, and its children move up."""

    key: str
    parent: str
    role: str
    time: datetime | None = None
    model: str = ""
    leads_in: bool = False  # it is the start of the reply that follows it
    parts: list[dict[str, str]] = field(default_factory=list)
    characters: int = 0  # of the parts, as the translator gave them
    left_out: list[Omission] = field(default_factory=list)

    def say(self, text: str, tidy: Tidy = str) -> None:
        self._write("text", text, tidy)

    def think(self, text: str, tidy: Tidy = str) -> None:
        if self.role == "assistant":
            self._write("reasoning", text, tidy)

    def attach(self, text: str, heading: str = "") -> None:
        """A file's text. One that is missing, or would make the message too long, is counted instead."""
        text = f"{heading}:\n\n{text}" if heading and text.strip() else text
        if text.strip() and self.characters + len(text) <= limits.MESSAGE_CHARACTERS:
            self.say(text)
        else:
            self.omit(Omission.FILE)

    def cite_all(self, sources: dict[str, str]) -> None:
        """Takes titles by address. A source that has only a name, as a file does, is counted instead."""
        for url, title in sources.items():
            if WEB_ADDRESS.fullmatch(url):
                self.cite(url, title)
            else:
                self.omit(Omission.CITATION)

    def cite(self, url: str, title: str) -> None:
        if self.role == "assistant" and WEB_ADDRESS.fullmatch(url):
            self._add({"type": "source-url", "sourceId": url, "url": url, "title": title[:500] or url})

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
        if (text := tidy(text) if len(text) <= limits.MESSAGE_CHARACTERS else text).strip():
            self._add({"type": kind, "text": text})

    def _add(self, part: dict[str, str]) -> None:
        if len(self.parts) >= limits.CONVERSATION_PARTS:
            raise TooManyParts
        self.parts.append(part)
        self.characters += len(part.get("text") or part["url"])


def gathered(nodes: Iterable[Node]) -> list[Node]:
    """Takes them one at a time, since a few bytes of a file can make a part of hundreds."""
    kept, parts = [], 0
    for node in nodes:
        if (parts := parts + (len(node.parts) or 1)) > limits.CONVERSATION_PARTS:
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
