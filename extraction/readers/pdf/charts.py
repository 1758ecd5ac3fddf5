"""Tells a chart by the scale beside it, and finds its labels, which would pass for data among the text."""

import re
from collections import defaultdict
from itertools import pairwise

from extraction.arranging import lines
from extraction.arranging.shapes import Area, Line, Phrase, area_of, around, overlap
from extraction.readers.pdf.graphics import Shape
from extraction.readers.pdf.marks import WordIndex

REACH = 120  # in points, from what is plotted to its labels
LONGEST_LABEL = 12  # in font sizes
TICK = re.compile(r"[$€£¥]?([-−]?)[$€£¥]?(\d{1,15}(?:[.,]\d{3}){0,4}(?:[.,]\d\d?)?)[%kKM€]?")


def labels_of(plot: Area, shapes: list[Shape], index: WordIndex, page: Area) -> list[Phrase]:
    """In the order of their lines. A drawing without a scale has none."""
    near = plot.grown(REACH)
    band = index.within(near._replace(left=page.left, right=page.right))
    phrases = [each for each in lines.phrases_of(word for word in band if word.text) if each.area.meets(near)]
    if not (scale := _scale(plot, phrases)):
        return []
    chart = around([plot, area_of([scale])])
    frames = [
        shape.area
        for shape in shapes
        if chart.within(shape.area) == chart and shape.area.height < 1.8 * chart.height
    ]
    chart = min(frames, key=lambda frame: frame.width, default=chart.grown(1.5 * scale[0].size))
    labels = [
        each for each in phrases if each.area.meets(chart) and each.area.width < LONGEST_LABEL * each.size
    ]
    return [label for row in lines.lines_of(labels) for label in row]


def _scale(plot: Area, phrases: list[Phrase]) -> Line:
    """Numbers that rise in equal steps, up its left side or along its foot."""
    upright: dict[int, Line] = defaultdict(list)
    level: dict[int, Line] = defaultdict(list)
    for phrase in phrases:
        if _value(phrase) is None:
            continue
        if phrase.right < plot.left:
            near = (key for key, run in upright.items() if overlap(run[0], phrase) > 0)
            upright[next(near, len(upright))].insert(0, phrase)
        if 0 < phrase.baseline - plot.bottom < 4 * phrase.size:
            level[round(phrase.baseline)].append(phrase)
    beside = [run for run in upright.values() if run[-1].baseline < plot.centre[1] < run[0].baseline]
    under = [sorted(run, key=lines.by_left) for run in level.values() if overlap(area_of([run]), plot) > 0]
    return [tick for run in beside + under if _rises_evenly(run) for tick in run]


def _value(phrase: Phrase) -> float | None:
    found = TICK.fullmatch(phrase.text.replace(" ", ""))
    if not found:
        return None
    digits = re.sub(r"[.,](?=\d{3}\b)", "", found[2]).replace(",", ".")
    return -float(digits) if found[1] else float(digits)


def _rises_evenly(run: Line) -> bool:
    """Most steps, since a stray number may be in line with them."""
    steps = [round((_value(after) or 0) - (_value(before) or 0), 3) for before, after in pairwise(run)]
    return any(step > 0 and steps.count(step) > max(1, len(steps) / 2) for step in set(steps))
