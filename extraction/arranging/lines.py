"""Joins words into phrases, and phrases into lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter

from extraction.arranging.shapes import Line, Phrase, Word, overlap

# In font sizes
WIDEST_SPACE = 0.7
SAME_BASELINE = 0.25
FURTHEST_SHIFT = 0.6  # of raised or lowered text

BULLETS = "•◦▪▫■●○‣⁃∙·➢➤►▸❖◆♦⚫⬤⯀🞄"
MARKER = re.compile(rf"[{BULLETS}*–—☐☑☒-]|\(?(\d{{1,3}}|[a-zA-Z]|[ivx]{{1,5}})[.)]|\[\d+\]|\d\d?(\.\d\d?)+\.")
SECTION = re.compile(r"[\dA-Z]\d?(\.\d+)*|[IVX]+\.")
CLAUSE = re.compile(rf"\[?(?:{MARKER.pattern}|\d\d?(\.\d\d?)*)\]?")
CURRENCY = re.compile(r"[-−(]? ?[$€£¥₹₩] ?[-−(]?")

by_left, by_baseline = attrgetter("left"), attrgetter("baseline")


def phrases_of(words: Iterable[Word]) -> list[Phrase]:
    """From top to bottom."""
    runs = sorted(_runs(words), key=by_left)
    step = max(1e-6, sorted(run.size for run in runs)[len(runs) // 2]) if runs else 1
    shelves: dict[int, list[Phrase]] = defaultdict(list)  # by height, so that a run meets only those nearby
    for run in runs:
        shelf = int(run.baseline / step)
        near = [
            each for at in range(shelf - 2, shelf + 3) for each in shelves[at][-3:] if _adjoins(each, run)
        ]
        if near:
            _extend(min(near, key=lambda each: abs(each.baseline - run.baseline)), run)
        else:
            shelves[shelf].append(run)
    phrases = [phrase for shelf in shelves.values() for phrase in shelf]
    for phrase in phrases:
        phrase.words.sort(key=by_left)
    return sorted(phrases, key=by_baseline)


def _runs(words: Iterable[Word]) -> Iterator[Phrase]:
    """Most words come right after their neighbour, which spares the search for it."""
    run = None
    for word in words:
        level = run is not None and word.baseline == run.baseline and word.size == run.size
        if run and level and -0.3 * word.size < word.left - run.right < WIDEST_SPACE * word.size:
            run.words.append(word)
            run.right = word.right
        else:
            if run:
                yield run
            run = Phrase([word], word.left, word.right, word.baseline, word.size)
    if run:
        yield run


def _adjoins(phrase: Phrase, run: Phrase) -> bool:
    small, large = (phrase.size, run.size) if phrase.size < run.size else (run.size, phrase.size)
    gap, shift = run.left - phrase.right, abs(run.baseline - phrase.baseline)
    if gap >= WIDEST_SPACE * min(large, 1.5 * small) or large > 2.2 * small:
        return False
    if shift < SAME_BASELINE * small:
        return True
    if small < 0.9 * large:
        is_mark = len((phrase if phrase.size == small else run).words) < 4
        is_close = gap < 0.4 * large and (is_mark or gap > -0.4 * large)
        return shift < FURTHEST_SHIFT * large and (is_close or (is_mark and phrase.size == small))
    return shift < FURTHEST_SHIFT * large and abs(gap) < 0.15 * large


def _extend(phrase: Phrase, run: Phrase) -> None:
    if run.size > 1.1 * phrase.size:
        phrase.baseline, phrase.size = run.baseline, run.size
    phrase.words += run.words
    phrase.right = max(phrase.right, run.right)


def phrase_of(words: list[Word]) -> Phrase:
    main = max(words, key=lambda word: word.size)
    return Phrase(words, words[0].left, max(word.right for word in words), main.baseline, main.size)


def joined(phrases: Line) -> Phrase:
    main = max(phrases, key=lambda phrase: phrase.right - phrase.left)
    words = [word for phrase in phrases for word in phrase.words]
    return Phrase(words, phrases[0].left, max(each.right for each in phrases), main.baseline, main.size)


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    lines: list[Line] = []
    for phrase in sorted(phrases, key=by_baseline):
        if lines and _is_beside(lines[-1], phrase):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [_mended(sorted(line, key=by_left)) if len(line) > 1 else line for line in lines]


def step(above: Line, line: Line) -> float:
    """From one baseline to the next, in font sizes."""
    return (line[0].baseline - above[0].baseline) / line[-1].size


def _is_beside(line: Line, phrase: Phrase) -> bool:
    first = line[0]
    level = phrase.baseline - first.baseline < 0.4 * min(first.size, phrase.size)
    return level and all(overlap(each, phrase) < phrase.size for each in line[-20:])


def _mended(line: Line) -> Line:
    """Closes the wide gaps that part no cells: in justified text, and after a bullet or a currency sign."""
    if _is_justified(line) or (len(line) == 2 and _is_item(*line)):
        return [joined(line)]
    mended = line[:1]
    for phrase in line[1:]:
        before = mended[-1].text
        follows_sign = CURRENCY.fullmatch(before) and re.match(r"[-−(]?\s?\d", phrase.text)
        is_nil = follows_sign and any(word.spaced for word in mended[-1].words[1:])  # as in "- €"
        if (follows_sign and not is_nil) or before in BULLETS:
            mended[-1] = joined([mended[-1], phrase])
        else:
            mended.append(phrase)
    return mended


def is_clause(line: Line) -> bool:
    """Text whose number hangs before it, as in a contract."""
    *numbers, rest = line
    if not 0 < len(numbers) < 3 or rest.left - numbers[-1].right > 8 * rest.size:
        return False
    texts = [number.text.replace(" ", "") for number in numbers]
    are_numbers = all(map(CLAUSE.fullmatch, texts)) and all(text.endswith(")") for text in texts[1:])
    return are_numbers and sum(map(str.isalpha, rest.text)) > 2


def _is_item(marker: Phrase, rest: Phrase) -> bool:
    near = rest.left - marker.right < 4 * rest.size
    is_heading = (
        rest.words[0].bold and rest.left - marker.right < 1.6 * rest.size and SECTION.fullmatch(marker.text)
    )
    return near and bool(is_heading or MARKER.fullmatch(marker.text)) and any(map(str.isalpha, rest.text))


def _is_justified(line: Line) -> bool:
    words = [word for phrase in line for word in phrase.words]
    gaps = [after.left - before.right for before, after in pairwise(words)]
    spaces = sorted(gap / line[0].size for gap in gaps if gap > 0.15 * line[0].size)
    if len(spaces) < 3 or sum(word.text[0].islower() for word in words) < len(words) / 2:
        return False
    after_stops = all(re.search(r"[.:?!][)”\"]?$", phrase.text) for phrase in line[:-1])
    return spaces[-1] < 1.3 if after_stops else spaces[-1] < min(2.5, 1.4 * spaces[0])
