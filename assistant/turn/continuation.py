"""Getting a model to go on with an answer that was cut off, and hiding the seam."""

import contextlib
from functools import cached_property

from assistant.turn import lead_in
from assistant.turn.overlap import Overlap, Undecided
from assistant.turn.seam import Ending, anchor_of
from providers.prompt import PromptMessage, Request

INSTRUCTION = (
    "Your answer was cut off, perhaps inside a word. Do not start again, and do not mention the "
    "interruption. Write the rest of it, and begin by repeating exactly these words:\n\n"
)
GROWTH = 1.05  # each look reads all the held text, so the next waits until that has grown by this factor


def continuing(history: tuple[PromptMessage, ...], said: str, *, by_prefill: bool) -> Request:
    if not said.strip():
        return Request(history)
    if by_prefill:
        return Request(history, prefill=said)
    instruction = PromptMessage("user", INSTRUCTION + anchor_of(said))
    return Request((*history, PromptMessage("assistant", said), instruction))


def stops_mid_sentence(said: str) -> bool:
    last = said.rstrip()[-1:]
    return last.isalnum() or last in (",", ";", ":")


class OverlapTrimmer:
    """Makes new text fit the end of what was said, which has been shown and so never changes.

    It drops a preamble, a reopened block and a repeat, and adds the space or line break that is missing.
    """

    def __init__(self, said: str) -> None:
        self._ending = Ending.of(said)
        self._is_holding = bool(said.strip())
        self._held: list[str] = []
        self._size = 0
        self._next_look = 0.0

    def feed(self, text: str) -> str:
        """Holds text back for as long as it could still turn out to be one of those."""
        if not self._is_holding:
            return text
        self._held.append(text)
        self._size += len(text)
        if self._size > self._next_look:
            self._next_look = self._size * GROWTH
            with contextlib.suppress(Undecided):
                return self._release(may_grow=True)
        return ""

    def close(self) -> str:
        return self._release(may_grow=False) if self._is_holding else ""

    def _release(self, *, may_grow: bool) -> str:
        text = self._fit("".join(self._held), may_grow=may_grow)
        self._held, self._is_holding = [], False
        return text

    @cached_property
    def _overlap(self) -> Overlap:
        return Overlap(self._ending)

    def _fit(self, text: str, *, may_grow: bool) -> str:
        ending = self._ending
        text = lead_in.without_echo(text, INSTRUCTION, may_grow=may_grow)
        text = lead_in.without_preamble(text, may_grow=may_grow)
        if (rest := self._after_a_repeat(text, may_grow=may_grow)) is not None:
            return rest
        # These may belong to the answer, so they are dropped only if a repeat follows.
        introduced = lead_in.without_introduction(ending, text, may_grow=may_grow)
        for start in (lead_in.without_assent(text), introduced):
            if start != text and (rest := self._after_a_repeat(start, may_grow=may_grow)) is not None:
                return rest
        start = lead_in.from_the_anchor(ending, text, may_grow=may_grow)
        if start != text and (rest := self._after_a_repeat(start, may_grow=may_grow)) is not None:
            return rest
        if ending.fence and introduced != text:
            return ending.paragraph_break() + text
        text = lead_in.without_ellipsis(lead_in.without_reopening(ending, text, may_grow=may_grow))
        if may_grow and ending.needs_more(text):
            raise Undecided
        return ending.join(text)

    def _after_a_repeat(self, text: str, *, may_grow: bool) -> str | None:
        inside = lead_in.without_reopening(self._ending, text, may_grow=may_grow)
        for start in dict.fromkeys(map(lead_in.without_ellipsis, (text, inside))):
            if (rest := self._overlap.trim(start, may_grow=may_grow)) is not None:
                return rest
        return None
