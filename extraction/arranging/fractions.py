"""Finds stacked fractions and roots by their bars, and makes one word of each."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from extraction.arranging import lines, writing
from extraction.arranging.shapes import Area, Word

AXIS = 0.28  # how far a bar lies above the baseline of the text around it, in font sizes


def with_fractions(words: list[Word], rules: Sequence[Area]) -> tuple[list[Word], list[Area]]:
    """Also gives the rules that are no bars."""
    if not rules or not words:
        return words, list(rules)
    reach = 2 * words[len(words) // 2].size
    by_height = sorted(words, key=lines.by_baseline)
    heights = [word.baseline for word in by_height]
    used: set[int] = set()
    made: list[Word] = []
    others = []
    for bar in sorted(rules, key=lambda rule: rule.width):  # so that an inner fraction comes first
        if not bar.height < bar.width < 12 * reach:
            others.append(bar)
            continue
        near = by_height[bisect_left(heights, bar.top - reach) : bisect_left(heights, bar.top + reach)]
        near += [word for word in made[-50:] if abs(word.baseline - bar.top) < reach]
        near = [word for word in near if id(word) not in used]
        if found := _root(bar, near) or _fraction(bar, near):
            made.append(found[0])
            used.update(map(id, found[1]))
        else:
            others.append(bar)
    return [word for word in words + made if id(word) not in used], others


def _under(bar: Area, near: list[Word]) -> list[Word]:
    return _closest(bar, [word for word in near if word.baseline > bar.top + 0.3 * word.size], 1.4)


def _closest(bar: Area, side: list[Word], reach: float) -> list[Word]:
    """The line next to the bar on one side, with what is raised and lowered in it."""
    within = [word for word in side if _within(bar, word)]
    close = [word for word in within if abs(word.baseline - bar.top) < reach * word.size]
    if not close:
        return []
    main = max(close, key=lambda word: (word.size, -abs(word.baseline - bar.top)))
    return [word for word in within if abs(word.baseline - main.baseline) < 0.6 * main.size]


def _within(bar: Area, word: Word) -> bool:
    return bar.left - 0.2 * word.size < word.left and word.right < bar.right + 0.2 * word.size


def _root(bar: Area, near: list[Word]) -> tuple[Word, list[Word]] | None:
    signs = [word for word in near if word.text == "√" and abs(word.right - bar.left) < 0.3 * word.size]
    if not signs or not (under := _under(bar, near)):
        return None
    main = max(under, key=lambda word: word.size)
    text = rf"$\sqrt{{{_latex(under)}}}$"
    return replace(main, text=text, left=signs[0].left, right=bar.right, spaced=False), [signs[0], *under]


def _fraction(bar: Area, near: list[Word]) -> tuple[Word, list[Word]] | None:
    over = _closest(bar, [word for word in near if word.baseline < bar.top], 1.1)
    if not over or not (under := _under(bar, near)):
        return None
    size = max(word.size for word in over + under)
    margins = [
        (min(w.left for w in part) - bar.left, bar.right - max(w.right for w in part))
        for part in (over, under)
    ]
    if any(abs(left - right) > 0.35 * size for left, right in margins) or min(map(sum, margins)) > 0.6 * size:
        return None
    beside = [word for word in near if not _within(bar, word)]
    on_axis = [word for word in beside if abs((word.baseline - bar.top) / word.size - AXIS) < 0.17]
    next_to = [
        word for word in on_axis if bar.left - 2 * size < word.right and word.left < bar.right + 2 * size
    ]
    # An underlined word, or the last amount above a total, is level with the rest of its line.
    if not next_to and any(abs(word.baseline - over[0].baseline) < 0.1 * size for word in beside):
        return None
    if not next_to and any(len(word.text) > 3 and word.text.isalpha() for word in over):
        return None
    baseline, size = (next_to[0].baseline, next_to[0].size) if next_to else (bar.top + AXIS * size, size)
    text = rf"$\frac{{{_latex(over)}}}{{{_latex(under)}}}$"
    return Word(text, bar.left, bar.right, baseline, size, order=over[0].order), over + under


def _latex(words: list[Word]) -> str:
    text = " ".join(writing.write_line(line, False) for line in lines.lines_of(lines.phrases_of(words)))
    return re.sub(r"([_^])\(([^()]*)\)", r"\1{\2}", text.replace("$", ""))
