"""Finds where new text repeats the end of an answer that was cut off.

The two are compared token by token. In prose, case and punctuation do not count, and now and then a word
may differ. In code only white space may differ.
"""

import bisect
import itertools
import re
from dataclasses import dataclass

from assistant.turn.seam import FENCE, STOP, UNSPACED, Ending, common_length, open_fence, unsaid_space

PUNCTUATION = r""".,;:!?…"'“”‘’„«»*_—–\-。，、；：！？「」"""  # noqa: RUF001
WORD = rf"(?:(?![{UNSPACED}])[^\W_])+"
PROSE_TOKEN = re.compile(rf"{WORD}|[^\s{PUNCTUATION}]")
CODE_TOKEN = re.compile(rf"{WORD}|\S")
STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')  # noqa: RUF001
# "the" and "theory" are two words, where "bro" and "brown" are one.
SHORT_WORDS = re.compile(
    r"a|an|and|are|as|at|be|but|by|can|do|for|go|he|her|his|i|in|is|it|me|my|no|not|of|on|or|our|out|so|the|to"
    r"|up|us|was|we|with|you",
    re.IGNORECASE,
)
SENTENCE_END = re.compile(r"(?<!\d)[.!?] +|[。！？]|\n")  # noqa: RUF001
ROW_OR_ITEM = re.compile(r"\s*(?:\||[-*+] )")
ANCHORS = (1, 2, 4, 8, 16)  # a repeat is looked for where this many of its first tokens last occur
NEAR_THE_END = 16  # and at each of this many last tokens
SKIPS = ((1, 1), (0, 1), (1, 0), (1, 2), (2, 1), (2, 2))  # tokens of each side that a change may cover
TOKENS_PER_CHANGE = 8
CONVINCING = 4  # this many tokens in a row are not chance


class Undecided(Exception):
    """It depends on text that has yet to come."""


class Tokens:
    def __init__(self, text: str, *, is_code: bool, may_grow: bool = False) -> None:
        self.text, self.may_grow = text, may_grow
        self.spans = list((CODE_TOKEN if is_code else PROSE_TOKEN).finditer(text))
        self.keys = [span[0] if is_code else span[0].lower() for span in self.spans]
        self.index = _joined(self.keys)

    def has(self, index: int) -> bool:
        if index >= len(self.keys) and self.may_grow:
            raise Undecided
        return index < len(self.keys)

    def is_growing(self, index: int) -> bool:
        return self.may_grow and self.spans[index].end() == len(self.text) and self.text[-1].isalnum()


@dataclass
class Walk:
    """The first `new` tokens of the new text repeat those from `start` to `said` of the old."""

    start: int
    said: int
    new: int = 0
    matches: int = 0
    changes: int = 0


class Overlap:
    def __init__(self, ending: Ending) -> None:
        self._ending = ending
        self._said = Tokens(ending.said, is_code=bool(ending.fence))
        self._tail = ending.said[self._said.spans[-1].end() :] if self._said.spans else ending.said

    def trim(self, text: str, *, may_grow: bool) -> str | None:
        """What follows the repeat at the start of `text`, ready to be shown. None if there is no repeat."""
        new = Tokens(text, is_code=bool(self._ending.fence), may_grow=may_grow)
        if not (self._said.keys and new.has(0)):
            return None
        walks = [self._walk(new, start) for start in self._starts(new)]
        walks.sort(key=lambda walk: walk.matches, reverse=True)
        for finish in (self._after_the_end, self._after_a_changed_end, self._after_a_restart):
            for walk in walks:
                if walk.matches and (rest := finish(new, walk)) is not None:
                    return rest
        return None

    def _starts(self, new: Tokens) -> list[int]:
        """The few places at which a repeat is likely to begin. To try them all would cost too much."""
        said, size = self._said, len(self._said.keys)
        whole = new.index.rstrip() if new.is_growing(-1) else new.index
        places = [said.index.find(whole), *(said.index.rfind(_joined(new.keys[:count])) for count in ANCHORS)]
        starts = {0, *range(size - NEAR_THE_END, size)}
        if fence := self._ending.fence:
            starts.add(bisect.bisect_left(said.spans, fence.start(), key=re.Match.start))
        starts |= {said.index.count(" ", 0, place) for place in places if place >= 0}
        last_tokens = _joined(said.keys[-NEAR_THE_END:]).rstrip()
        if (place := new.index.find(last_tokens)) >= 0:
            starts.add(size - NEAR_THE_END - new.index.count(" ", 0, place))
        return sorted(start for start in starts if start >= 0)

    def _walk(self, new: Tokens, start: int) -> Walk:
        walk = Walk(start, start)
        while walk.said < len(self._said.keys):
            if self._agree(walk.said, new, walk.new):
                walk.said, walk.new, walk.matches = walk.said + 1, walk.new + 1, walk.matches + 1
            elif skip := self._change(new, walk):
                walk.said, walk.new, walk.changes = walk.said + skip[0], walk.new + skip[1], walk.changes + 1
            else:
                break
        return walk

    def _agree(self, index: int, new: Tokens, new_index: int) -> bool:
        if not new.has(new_index):
            return False
        ours, theirs = self._said.keys[index], new.keys[new_index]
        if new.is_growing(new_index) and ours.startswith(theirs):
            raise Undecided
        was_cut = index == len(self._said.keys) - 1 and not self._tail
        return theirs.startswith(ours) if was_cut else theirs == ours

    def _may_be_reworded(self, new: Tokens) -> bool:
        """After a whole sentence, row or item, another that differs in one word is new."""
        if self._ending.fence or STOP.search(self._tail):
            return False
        return not (ROW_OR_ITEM.match(new.text) or FENCE.match(self._ending.line))

    def _change(self, new: Tokens, walk: Walk) -> tuple[int, int] | None:
        """How many tokens to pass on each side, if they then agree again. A new number is never passed."""
        if not (walk.matches and self._may_be_reworded(new)):
            return None
        if walk.changes > walk.matches // TOKENS_PER_CHANGE:
            return None
        for ours, theirs in SKIPS:
            following = range(walk.said + ours, min(walk.said + ours + 2, len(self._said.keys)))
            pairs = zip(following, itertools.count(walk.new + theirs))
            if following and all(self._agree(index, new, new_index) for index, new_index in pairs):
                changed = new.keys[walk.new : walk.new + theirs]
                is_enough = walk.matches + len(self._said.keys) - following.start >= CONVINCING - 1
                return (ours, theirs) if is_enough and all(map(str.isalpha, changed)) else None
        return None

    def _after_the_end(self, new: Tokens, walk: Walk) -> str | None:
        if walk.said < len(self._said.keys):
            return None
        ours, theirs = self._said.spans[-1][0], new.spans[walk.new - 1]
        if len(theirs[0]) > len(ours):
            is_one_word = theirs[0].startswith(ours) and not (walk.start and SHORT_WORDS.fullmatch(ours))
            return new.text[theirs.start() + len(ours) :] if walk.matches > 1 or is_one_word else None
        following = new.spans[walk.new].start() if new.has(walk.new) else len(new.text)
        gap = new.text[theirs.end() : following]
        if walk.matches < CONVINCING and self._may_be_chance(walk, gap):
            return None
        if quote := re.match(r'\s*("|\*\*)', new.text.translate(STRAIGHT_QUOTES)):
            gap = self._without_closing(quote[1], gap, new.text[: theirs.end()], walk)
        return _unsaid_marks(self._tail, gap) + new.text[following:]

    def _without_closing(self, mark: str, gap: str, repeat: str, walk: Walk) -> str:
        """The model has put its repeat in quotes, or in bold."""
        before = self._ending.said[: self._said.spans[walk.start].start()].translate(STRAIGHT_QUOTES)
        if before.endswith(mark) or repeat.translate(STRAIGHT_QUOTES).count(mark) > 1:
            return gap
        return gap.translate(STRAIGHT_QUOTES).replace(mark, "", 1)

    def _may_be_chance(self, walk: Walk, gap: str) -> bool:
        if STOP.search(self._tail) and not STOP.search(gap):
            return True  # "We went to Paris." and "Paris is large."
        repeat = "".join(self._said.keys[walk.start :])
        if not any(map(str.isalnum, repeat)):  # brackets and bars come in rows, but a line has one marker
            is_marker = repeat == self._ending.line.strip() and repeat[0] in "`#|"
            return not is_marker or (repeat == "```" and not self._ending.fence)
        return bool(re.fullmatch(f"[{UNSPACED}]", repeat)) and walk.start > 0

    def _after_a_changed_end(self, new: Tokens, walk: Walk) -> str | None:
        """The model has repeated all but the last word, and prefers another."""
        left = len(self._said.keys) - walk.said
        if left != 1 or walk.matches < CONVINCING - 1 or not self._may_be_reworded(new):
            return None
        end = new.spans[walk.new - 1].end()
        if STOP.search(self._ending.said, self._said.spans[-2].end()):  # the word began a sentence
            end = new.spans[walk.new].start() if new.has(walk.new) else len(new.text)
        return self._ending.join(new.text[end:])

    def _after_a_restart(self, new: Tokens, walk: Walk) -> str | None:
        """The model has begun again and then gone another way. Sentences that are the same are left out."""
        if walk.matches < CONVINCING or walk.said == len(self._said.keys):
            return None
        if not new.has(walk.new):
            return ""
        block = self._ending.fence
        if walk.start and not (block and self._said.spans[walk.start].start() == block.start("marks")):
            return None
        if walk.start and walk.matches < 2 * CONVINCING:  # the fence and its label alone are four tokens
            return None
        same = new.text[: new.spans[walk.new].start()]
        ends = [stop.end() for stop in SENTENCE_END.finditer(same)]
        fence = open_fence(same)
        cut = fence.start() if fence else max(ends, default=0)
        return self._ending.paragraph_break() + new.text[cut:].lstrip("\n")


def _joined(keys: list[str]) -> str:
    """For searching. The spaces before a place in it count the tokens."""
    return f" {' '.join(keys)} "


def _unsaid_marks(tail: str, gap: str) -> str:
    """Both stand after the same word: `tail` in what was shown, and `gap` in the repeat."""
    common = common_length(tail.translate(STRAIGHT_QUOTES), gap.translate(STRAIGHT_QUOTES))
    if common == len(tail):
        return gap[common:]
    closing, space, opening = re.split(r"(\s+|$)", gap, maxsplit=1)
    if not tail.strip() and closing.strip(".…,"):
        return gap
    said_space = re.search(r"\s+", tail)
    if said_space and tail[said_space.end() :]:  # such as the next item's bullet
        return "" if tail[-1].isspace() or not opening[-1:].isspace() else " "
    return unsaid_space(said_space[0] if said_space else "", space) + opening
