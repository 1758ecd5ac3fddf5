"""Finds the title in what a model answered when it was asked for one."""

import json
import re

from plumbing.text import clean_text

TITLE_CHARACTERS = 60
# The call stops listening after this many, so the last line of a longer answer may be cut off.
ANSWER_CHARACTERS = 4 * TITLE_CHARACTERS

THINKING = re.compile(r"<(think|thinking|thought|reasoning)>.*?(?:</\1>|$)", re.DOTALL | re.IGNORECASE)
FENCE = re.compile(r"^ *```[\w-]* *$", re.MULTILINE)
LIST_MARKER = re.compile(r"^(?:[-*•]|\d[.)]) ")
ASSENT = re.compile(r"^(?:sure|ok|okay|certainly|of course|absolutely)(?:[!.]$|[!,.] )", re.IGNORECASE)
INTRODUCTION = re.compile(r"^here(?: is| are|['\u2019]s) [^:]*\btitles?\b[^:]*(?::|$)", re.IGNORECASE)
LABEL = re.compile(
    r"^(?:\*\*)?(?:suggested )?(?:title|titel|titre|título|titolo|заголовок|标题|標題|タイトル|제목)"
    r"(?:\*\*)? ?[:\uff1a](?:\*\*)?",
    re.IGNORECASE,
)
HEADING_MARKS = re.compile(r"^#{1,6} ")
# The last stop of "Visas for the U.S." belongs to its word.
FULL_STOP = re.compile(r"(?<!\.)(?<!\.\w)[.。]$")
REFUSAL = re.compile(
    r"(?:sorry,|I(?:['\u2019]m| am) sorry|I can(?:not|['\u2019]t) (?:help|assist)|as an AI)", re.I
)
WRAPPERS = (
    ("**", "**"),
    ("*", "*"),
    ("```", "```"),
    ("`", "`"),
    ("<title>", "</title>"),
    ('"', '"'),
    ("'", "'"),
    ("“", "”"),
    ("„", "“"),
    ("\u2018", "\u2019"),
    ("«", "»"),
    ("「", "」"),
    ("《", "》"),
)


def title_in(answer: str) -> str:
    """Empty if the answer holds nothing that looks like a title."""
    text = FENCE.sub("", THINKING.sub("", clean_text(answer))).strip()
    if re.match(r'\{\s*"|\[\s*["{]', text):
        text = _title_field(text)
    elif len(answer) > ANSWER_CHARACTERS:
        text = text.rpartition("\n")[0]
    lines = [" ".join(line.split()) for line in text.splitlines()]
    if len(lines) > 1:
        lines = [LIST_MARKER.sub("", line) for line in lines]
    # In any language, a line that ends in a colon only leads up to the next.
    titles = (title for title in map(_without_framing, lines) if title and title[-1] not in ":\uff1a")
    title = next(titles, "")
    return title if len(title) <= TITLE_CHARACTERS and not REFUSAL.match(title) else ""


def _title_field(text: str) -> str:
    try:
        title = json.loads(text)["title"]
    except (ValueError, KeyError, TypeError):
        return ""
    return clean_text(title) if isinstance(title, str) else ""


def _without_framing(line: str) -> str:
    line = INTRODUCTION.sub("", ASSENT.sub("", line)).strip()
    line = _unwrapped(HEADING_MARKS.sub("", line))
    return _unwrapped(LABEL.sub("", line).strip())


def _unwrapped(line: str) -> str:
    """Marks go only as a pair around the whole, so `*args` and `"Emma" or "Persuasion"` keep theirs."""
    line = FULL_STOP.sub("", line)
    for opening, closing in WRAPPERS:
        inside = line[len(opening) : -len(closing)]
        if line.startswith(opening) and line.endswith(closing) and closing not in inside:
            return _unwrapped(inside.strip())
    return line
