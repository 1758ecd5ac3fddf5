"""A conversation as every translator gives it. Parts are made here, so none comes from a file as it is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from conversations.imports.summary import Omission

ROLES = ("user", "assistant")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S{0,2000}")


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
    left_out: list[Omission] = field(default_factory=list)

    def say(self, text: str, kind: str = "text") -> None:
        if text.strip():
            self.parts.append({"type": kind, "text": text})

    def think(self, text: str) -> None:
        if self.role == "assistant":
            self.say(text, "reasoning")

    def cite(self, url: str, title: str) -> None:
        if self.role == "assistant" and WEB_ADDRESS.fullmatch(url):
            self.parts.append(
                {"type": "source-url", "sourceId": url, "url": url, "title": title[:500] or url}
            )

    def omit(self, kind: Omission, count: int = 1) -> None:
        self.left_out += [kind] * count

    def admit(self) -> bool:
        """Whether its role is one that is kept. If not, it is counted."""
        if self.role not in ROLES:
            kinds = {"tool": Omission.TOOL, "system": Omission.INSTRUCTIONS}
            self.omit(kinds.get(self.role, Omission.OTHER))
        return self.role in ROLES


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
    left_out: Counter[Omission] = field(default_factory=Counter)
