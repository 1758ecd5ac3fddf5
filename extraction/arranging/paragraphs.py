"""Groups the lines of one column into paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.arranging import direction, writing
from extraction.arranging.hyphens import BROKEN
from extraction.arranging.lines import BULLETS, MARKER, is_clause, step
from extraction.arranging.shapes import Area, Line, Passage, Phrase, area_of
from extraction.content import Block

BULLET = re.compile(rf"^[{BULLETS}]\s*")
UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
LINK_GOES_ON = re.compile(r"\]\((\S+)\)(\s)\[([^\]]*)\]\(\1\)")


def paragraphs_of(lines: list[Line], column: Area) -> Iterator[Passage]:
    steps = sorted(step(above, line) for above, line in pairwise(lines))
    usual_step = min(max(steps[len(steps) // 4], 1.15), 2.4) if len(steps) > 3 else 1.3
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and _starts_anew(paragraph, line, usual_step):
            yield _passage(paragraph, column)
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield _passage(paragraph, column)


def _size(line: Line) -> float:
    return line[-1].size


def _is_number(phrase: Phrase) -> bool:
    return phrase.text[0].isdigit() and phrase.text[-1].isdigit()


def _is_bold(line: Line) -> bool:
    return all(word.bold for phrase in line for word in phrase.words)


def _starts_anew(paragraph: list[Line], line: Line, usual_step: float) -> bool:
    above, size = paragraph[-1], _size(line)
    if step(above, line) > usual_step + 0.2 or abs(_size(above) - size) > 0.08 * size:
        return True
    if _is_bold(above) != _is_bold(line) and not line[0].words[0].text[0].islower():
        return True
    indented = 0.8 * size < line[0].left - above[0].left < 4 * size
    ended = above[-1].words[-1].text[-1] in ".?!:”" and not MARKER.fullmatch(above[0].words[0].text)
    return indented and ended and len(paragraph) > 1 and not is_clause(above)


def _passage(lines: list[Line], column: Area) -> Passage:
    right_to_left = direction.is_right_to_left(phrase for line in lines for phrase in line)
    texts = [BULLET.sub("- ", writing.write_line(line, right_to_left)) for line in lines]
    area, written = area_of(lines), []
    # Full lines in a narrower measure than the column's, as in a quotation, are not broken on purpose.
    measure = area if len(lines) > 2 and area.width > 0.6 * column.width else column
    for (above, line), (text, following) in zip(pairwise(lines), pairwise(texts), strict=True):
        room = above[0].left - measure.left if right_to_left else measure.right - above[-1].right
        first = line[-1].words[-1] if right_to_left else line[0].words[0]
        goes_on = following[0].islower() and room < measure.width / 3
        ends_early = room > first.right - first.left + 3 * first.size and not goes_on
        is_item = following.startswith(("- ", "[(")) or MARKER.fullmatch(first.text) or is_clause(line)
        is_row = (len(above) > 1 and not is_clause(above)) or any(map(_is_number, line[1:]))
        written.append(continued(text, following, "\n" if ends_early or is_item or is_row else " "))
    markdown = LINK_GOES_ON.sub(r"\2\3](\1)", "".join(written) + texts[-1])
    return Passage(Block(markdown), area, _size(lines[0]), all(map(_is_bold, lines)))


def continued(text: str, following: str, gap: str) -> str:
    """The text of a line, with what joins it to the next."""
    if text.endswith("\xad"):
        return text[:-1]
    if text[-1] in "-‐" and text[-2:-1].isalnum() and following[0].isalnum():
        if text[-2].isalpha() and following[0].islower():
            return text[:-1] + BROKEN
        if gap == " ":
            return text
    return text if gap == " " and UNSPACED_SCRIPT.match(text[-1] + following[0]) else text + gap
