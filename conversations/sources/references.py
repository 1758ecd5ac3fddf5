"""A reference stands in a tool's result where the text would: `[[source:message:ID:0-600]]`."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self
from uuid import UUID

PATTERN = re.compile(
    r"\[\[source:([a-z]+):([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?::([0-9]{1,9})-([0-9]{1,9}))?\]\]"
)
TITLE_REFERENCE = "titleReference"  # in a source part's metadata, while its own title is a neutral one


class Source(NamedTuple):
    kind: str
    id: UUID
    within: UUID | None = None  # what it is deleted with, such as a message's conversation


class Reference(NamedTuple):
    kind: str
    id: UUID
    span: tuple[int, int] | None = None  # in characters, as a slice counts them

    def __str__(self) -> str:
        span = ":{}-{}".format(*self.span) if self.span else ""
        return f"[[source:{self.kind}:{self.id}{span}]]"

    @classmethod
    def of(cls, match: re.Match[str]) -> Self:
        kind, pk, start, end = match.groups()
        return cls(kind, UUID(pk), (int(start), max(int(start), int(end))) if start else None)

    def part_of(self, text: str) -> str:
        return text[slice(*self.span)] if self.span else text


def references_in(parts: list[dict[str, Any]]) -> Iterator[Reference]:
    for part in parts:
        for text in (part.get("output"), _title_reference(part)):
            if isinstance(text, str):
                yield from map(Reference.of, PATTERN.finditer(text))


def filled_in(part: dict[str, Any], text_of: Callable[[Reference], str]) -> dict[str, Any]:
    """A copy of the part with text in place of its references."""

    def fill(text: str) -> str:
        return PATTERN.sub(lambda match: text_of(Reference.of(match)), text)

    if isinstance(part.get("output"), str):
        return part | {"output": fill(part["output"])}
    return part | {"title": fill(title)} if (title := _title_reference(part)) else part


def _title_reference(part: dict[str, Any]) -> str | None:
    ours = part.get("providerMetadata", {}).get("steadychat", {}) if "sourceId" in part else {}
    return ours.get(TITLE_REFERENCE)


def length(text: str) -> int:
    """How long the text is once its spans are filled in."""
    return len(text) + sum(_growth(match) for match in PATTERN.finditer(text))


def cut(text: str, most: int) -> str:
    """The start of the text, at most this long once its spans are filled in. No reference is broken."""
    for match in PATTERN.finditer(text):
        if match.start() >= most:
            break
        if match.end() + _growth(match) > most:
            kind, pk, span = Reference.of(match)
            shorter = span and Reference(kind, pk, (span[0], span[0] + most - match.start()))
            return text[: match.start()] + str(shorter or "")
        most -= _growth(match)
    return text[:most]


def _growth(match: re.Match[str]) -> int:
    span = Reference.of(match).span
    return span[1] - span[0] - len(match[0]) if span else 0
