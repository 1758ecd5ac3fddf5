"""How every reader writes what plain text cannot show, so that it means the same in each format."""

import re
from collections.abc import Iterable, Iterator, Sequence

TICKED, UNTICKED = "☒", "☐"
MERGED_LEFT, MERGED_UP = "[same cell as left]", "[same cell as above]"
HIDDEN = "[hidden]"
TABLE_RULE = re.compile(r"\n\|(?:---\|)+")


def raised(text: str) -> str:
    """In brackets, so that what follows cannot join it: 10^(6), 250^(1) euros."""
    return _around(text, "^(", ")")


def lowered(text: str) -> str:
    return _around(text, "_(", ")")


def struck(text: str) -> str:
    return _around(text, "~~", "~~")


def hidden(text: str) -> str:
    return _around(text, "[Hidden: ", "]")


def tick_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED


def _around(text: str, before: str, after: str) -> str:
    core = text.strip()
    return text.replace(core, f"{before}{core}{after}", 1) if core else text


def link(text: str, address: str) -> str:
    if not address or text.strip() == address.removeprefix("mailto:"):
        return text
    return _around(text, "[", f"]({address})") if text.strip() else f"{text}<{address}>"


def remark(kind: str, text: str, author: str = "") -> str:
    """A comment, a note, or anything else that stands beside the text: [Comment by Ann: Too low?]"""
    return f"[{kind}{f' by {author}' if author else ''}: {' '.join(text.split())}]"


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {' '.join(text.split())}"


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Its lines. The rows must be equally long, with empty cells in their columns."""
    for number, row in enumerate(rows):
        yield f"| {' | '.join(map(cell, row))} |"
        if not number:
            yield "|" + "---|" * len(row)


def cell(text: str) -> str:
    """An inner table gets another bar, so that its columns are not taken for those of the outer one."""
    if TABLE_RULE.search(text):
        text = TABLE_RULE.sub("", text).replace("|", "¦")
    return "<br>".join(line.strip() for line in re.split(r"[\r\n]+", text.strip())).replace("|", r"\|")
