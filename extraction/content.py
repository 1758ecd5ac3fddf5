from collections.abc import Iterable
from dataclasses import dataclass

from extraction import limits, refusals


@dataclass(frozen=True)
class Content:
    """What a model gets of a file: its text, or a picture. A shared copy comes as `picture` too."""

    media_type: str
    text: str = ""
    picture: bytes = b""


def joined(lines: Iterable[str]) -> str:
    """Refuses as soon as there is too much, without reading the rest."""
    kept, length = [], -1
    for line in lines:
        if (length := length + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
        kept.append(line)
    return "\n".join(kept)
