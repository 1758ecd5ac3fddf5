"""What a tool gives back."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from conversations.sources.references import PATTERN, TITLE_REFERENCE
from providers.events import Citation

NEUTRAL_TITLE = "Source"  # in frames, which are the same for every reader


@dataclass(frozen=True, kw_only=True)
class LocatedCitation(Citation):
    """A source that says where in its document it stands."""

    page: int | None = None  # from 1
    span: tuple[int, int] | None = None  # in characters of its text, as a slice counts them

    def __post_init__(self) -> None:
        """In the tool, since a place that was stored wrong would fail each later reading of the result."""
        if self.page is not None and not (_is_position(self.page) and self.page >= 1):
            raise ValueError("A page is a whole number from 1.")
        if self.span is not None:
            start, end = self.span
            if not (_is_position(start) and _is_position(end) and start <= end):
                raise ValueError("A span is two whole numbers from 0, the lower one first.")

    def as_frame(self, source_id: str) -> dict[str, Any]:
        place: dict[str, object] = {}
        if self.page:
            place["page"] = self.page
        if self.span:
            place["span"] = list(self.span)
        frame: dict[str, Any] = super().as_frame(source_id)
        if PATTERN.fullmatch(self.title):
            place[TITLE_REFERENCE], frame["title"] = self.title, NEUTRAL_TITLE
        return frame | {"providerMetadata": {"steadychat": place}} if place else frame

    @classmethod
    def from_part(cls, part: dict[str, Any]) -> Self:
        place = part.get("providerMetadata", {}).get("steadychat", {})
        title = place.get(TITLE_REFERENCE) or part.get("title", "")
        return cls(title, part.get("url"), page=place.get("page"), span=place.get("span"))


def _is_position(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**53  # JavaScript would round a larger one


@dataclass(frozen=True)
class File:
    """Its media type is told from its content, as an upload's is."""

    name: str
    content: bytes

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and isinstance(self.content, bytes)):
            raise TypeError("A file's name is a str, and its content is bytes.")


@dataclass(frozen=True)
class Result:
    text: str
    _: KW_ONLY
    failed: bool = False
    sources: tuple[Citation, ...] = ()
    files: tuple[File, ...] = ()

    def __post_init__(self) -> None:
        if not (isinstance(self.files, tuple | list) and all(isinstance(each, File) for each in self.files)):
            raise TypeError("A result's files are a tuple of File objects.")
