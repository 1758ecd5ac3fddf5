"""Getting a model to go on with an answer that was cut off, and hiding the seam."""

import re

from assistant.providers.prompt import PromptMessage, Request

INSTRUCTION = (
    "Your answer was cut off. Begin by repeating its last few words exactly, then carry on from there. "
    "Do not start again, and do not mention the interruption."
)
LEAD_IN = " \t\r\n.…"  # a model likes to mark its repeat with an ellipsis
SHORTEST_OVERLAP = 3
SHORTEST_OVERLAP_IN_A_WORD = 12
SEARCHES = 50  # each reads all that was said, so their number is bounded


def continuing(history: tuple[PromptMessage, ...], said: str, *, by_prefill: bool) -> Request:
    if not said.strip():
        return Request(history)
    if by_prefill:
        return Request(history, prefill=said)
    return Request((*history, PromptMessage("assistant", said), PromptMessage("user", INSTRUCTION)))


class OverlapTrimmer:
    """Drops the start of new text where it repeats the end of what was said. Shown text never changes."""

    def __init__(self, said: str) -> None:
        self._said = said.rstrip()
        self._space_said = said[len(self._said) :]
        self._held: list[str] = []
        self._match = (0, 0)  # where in `said` the held text stands, and its length
        self._searches = 0
        self._holding = bool(self._said)

    def feed(self, text: str) -> str:
        """Holds text back for as long as it could still turn out to be a repeat."""
        if not self._holding:
            return self._skip_space(text)
        self._held.append(text)
        start, length = self._match
        new = text if length else text.lstrip(LEAD_IN)
        if not self._said.startswith(new, start + length):
            self._searches += 1
            held = "".join(self._held).lstrip(LEAD_IN)
            start = self._said.find(held, start) if self._searches <= SEARCHES else -1
        self._match = (start, length + len(new))
        return self.close() if start < 0 else ""

    def close(self) -> str:
        held, self._held, self._holding = "".join(self._held), [], False
        if overlap := self._overlap(held.lstrip(LEAD_IN)):
            return self._skip_space(held.lstrip(LEAD_IN)[overlap:])
        return self._skip_space(held)

    def _skip_space(self, text: str) -> str:
        """White space at the seam that was already shown is not shown twice."""
        while self._space_said and text:
            if text[0] == self._space_said[0]:
                text, self._space_said = text[1:], self._space_said[1:]
            else:
                self._space_said = ""
        return text

    def _overlap(self, new: str) -> int:
        """The length of the longest end of `said` with which `new` begins, unless it may be chance."""
        length = _longest_border(new, self._said)
        start = len(self._said) - length
        splits_a_word = re.fullmatch("[A-Za-z0-9]{2}", self._said[max(start - 1, 0) : start + 1]) and start
        shortest = SHORTEST_OVERLAP_IN_A_WORD if splits_a_word else SHORTEST_OVERLAP
        return length if length >= shortest or not start else 0


def _longest_border(new: str, said: str) -> int:
    """Knuth, Morris and Pratt's prefix function, which keeps this linear."""
    size = min(len(new), len(said))
    text = [*new[:size], None, *said[len(said) - size :]]
    borders = [0] * len(text)
    for index in range(1, len(text)):
        length = borders[index - 1]
        while length and text[index] != text[length]:
            length = borders[length - 1]
        borders[index] = length + (text[index] == text[length])
    return borders[-1]
