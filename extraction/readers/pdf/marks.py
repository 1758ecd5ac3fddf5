"""What lines and small shapes say about the words near them: struck out, ticked, an item of a list."""

from bisect import bisect
from collections.abc import Iterator

from extraction import notation
from extraction.arranging import Area, Word
from extraction.readers.pdf.graphics import Graphics, Shape

TICKS = "xX×✓✔✗✘✕🗸🗶●•"


class WordIndex:
    def __init__(self, words: list[Word]) -> None:
        self._words = sorted(words, key=lambda word: word.centre[1])
        self._heights = [word.centre[1] for word in self._words]

    def within(self, area: Area) -> list[Word]:
        level = self._words[bisect(self._heights, area.top) : bisect(self._heights, area.bottom)]
        return [word for word in level if area.left <= (word.left + word.right) / 2 <= area.right]


def strike(index: WordIndex, rules: list[Area]) -> list[Area]:
    """Gives the rules that strike nothing. One that runs far past the words is only a line."""
    others = []
    for rule in rules:
        y = rule.centre[1]
        near = index.within(Area(rule.left, y - 12, rule.right, y + 12)) if rule.width > rule.height else []
        crossed = [word for word in near if 0.15 < (word.baseline - y) / word.size < 0.5]
        covered = sum(word.right - word.left + word.size for word in crossed)
        if covered < rule.width / 3 or not crossed:
            others.append(rule)
            continue
        for word in crossed:
            word.struck = True
    return others


def drawn_signs(index: WordIndex, graphics: Graphics) -> Iterator[Word]:
    """Tick boxes and bullets that are shapes and not characters. They are taken out of the graphics."""
    small = [shape for shape in graphics.shapes if max(shape.area.width, shape.area.height) < 18]
    if len(small) > 1000:  # the dots of a chart, or text as outlines
        return
    taken: list[Area] = []
    for shape in sorted(small, key=lambda shape: -shape.area.width):
        area = shape.area
        if abs(area.width - area.height) > 0.15 * area.width or any(
            each.holds(*area.centre) for each in taken
        ):
            continue
        beside = index.within(Area(area.left - 90, area.top - 2, area.right + 90, area.bottom + 2))
        labels = [word for word in beside if word.left > area.centre[0] or word.right < area.centre[0]]
        label = min(
            labels, key=lambda word: max(word.left - area.right, area.left - word.right), default=None
        )
        if label and (sign := _sign(shape, label, small, index.within(area))):
            taken.append(area.grown(1))
            yield Word(sign, area.left, area.right, label.baseline, label.size)
    graphics.shapes = [
        shape for shape in graphics.shapes if not any(_encloses(each, shape.area) for each in taken)
    ]
    graphics.rules = [rule for rule in graphics.rules if not any(_encloses(each, rule) for each in taken)]


def _sign(shape: Shape, label: Word, small: list[Shape], written: list[Word]) -> str:
    area = shape.area
    if area.width < 0.55 * label.size:
        starts_item = 0 < label.left - area.right < 1.5 * label.size and area.width > 0.2 * label.size
        return "•" if starts_item else ""
    if written:
        if len(written) > 1 or written[0].text not in TICKS:
            return ""
        written[0].text = ""
        return notation.TICKED
    inner = [each for each in small if each is not shape and _encloses(area.grown(1), each.area)]
    if any(each.corners <= 4 and not each.is_rectangle for each in inner) or any(
        each.is_filled and each.area.width < 0.8 * area.width for each in inner
    ):
        return notation.TICKED
    is_box = shape.is_rectangle or any(each.area.width > 0.8 * area.width for each in inner)
    return notation.UNTICKED if is_box and not shape.is_filled else ""


def _encloses(outer: Area, inner: Area) -> bool:
    return outer.holds(inner.left, inner.top) and outer.holds(inner.right, inner.bottom)
