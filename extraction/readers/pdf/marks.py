"""What lines and small shapes say about the words near them: struck out, ticked, an item of a list."""

from bisect import bisect
from collections.abc import Iterator

from extraction import notation
from extraction.arranging.shapes import Area, Word, overlap
from extraction.readers.pdf.graphics import Graphics, Shape

LARGEST_SIGN = 18  # in points
MOST_SIGNS = 1000  # more are the dots of a chart, or text as outlines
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


def drawn_signs(index: WordIndex, graphics: Graphics) -> list[Word]:
    """Tick boxes, bullets and underscores that are not characters. They are taken out of the graphics."""
    small = [shape for shape in graphics.shapes if max(shape.area.width, shape.area.height) < LARGEST_SIGN]
    found = list(_boxes(index, small)) if len(small) < MOST_SIGNS else []
    taken = [area.grown(1) for area, _ in found]
    graphics.shapes = [
        each for each in graphics.shapes if not any(_encloses(area, each.area) for area in taken)
    ]
    graphics.rules = [each for each in graphics.rules if not any(_encloses(area, each) for area in taken)]
    return [sign for _, sign in found] + [
        sign for rule in graphics.rules for sign in _underscore(index, rule)
    ]


def _boxes(index: WordIndex, small: list[Shape]) -> Iterator[tuple[Area, Word]]:
    squares = [each for each in small if abs(each.area.height - each.area.width) < 0.15 * each.area.width]
    taken: list[Area] = []
    for shape in sorted(squares, key=lambda shape: -shape.area.width):
        area = shape.area
        if _is_stroke(shape) or any(each.holds(*area.centre) for each in taken):
            continue
        beside = index.within(Area(area.left - 200, area.top - 2, area.right + 200, area.bottom + 2))
        labels = [word for word in beside if not area.holds(*word.centre)]
        label = max(labels, key=lambda word: overlap(word, area), default=None)
        if label and (sign := _sign(shape, label, small, index.within(area))):
            taken.append(area)
            yield area, Word(sign, area.left, area.right, label.baseline, label.size)


def _is_stroke(shape: Shape) -> bool:
    return shape.corners <= 4 and not shape.is_rectangle


def _underscore(index: WordIndex, rule: Area) -> Iterator[Word]:
    """TeX draws one as a short line after the letters."""
    if rule.height < rule.width < 9:
        near = index.within(Area(rule.left - 100, rule.top - 8, rule.right + 100, rule.top))
        level = [word for word in near if abs(word.baseline - rule.centre[1]) < 0.1 * word.size]
        if level and not any(overlap(word, rule) > 0.5 for word in level):
            word = max(level, key=lambda word: overlap(word, rule))
            if overlap(word, rule) > -0.15 * word.size:
                for neighbour in level:
                    neighbour.spaced &= not 0 <= neighbour.left - rule.left < rule.width + 0.15 * word.size
                yield Word("_", rule.left, rule.right, word.baseline, word.size, word.bold)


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
    inner = [each for each in small if each is not shape and _encloses(area.grown(3), each.area)]
    ticks = [each for each in inner if _is_stroke(each) or each.area.width < 0.8 * area.width]
    if ticks:
        return notation.TICKED
    is_empty = not any(each.is_filled for each in (shape, *inner))
    is_box = shape.is_rectangle or (inner and all(each.corners > 12 for each in inner))
    return notation.UNTICKED if is_empty and is_box else ""


def _encloses(outer: Area, inner: Area) -> bool:
    return outer.holds(inner.left, inner.top) and outer.holds(inner.right, inner.bottom)
