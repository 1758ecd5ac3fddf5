from collections.abc import Iterator

from providers.events import ReasoningDelta, TextDelta

TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>"}
LEADING_SPACE = 20  # more than this before a tag, and it is just text


class ThinkTags:
    """Takes reasoning out of an answer that begins with it in tags, wherever the chunks split them."""

    def __init__(self, *, already_open: bool = False) -> None:
        """`already_open` is for a model whose prompt ends with the opening tag."""
        self._already_open = already_open
        self._closing = "</think>"
        self._held = ""
        self._inside = False
        self._answering = False

    def expect_answer(self) -> None:
        self._already_open = False

    def feed(self, text: str) -> Iterator[TextDelta | ReasoningDelta]:
        if self._answering:
            yield TextDelta(text)
            return
        self._held += text
        if not self._inside:
            self._look_for_opening()
        if self._inside:
            yield from self._reasoning()
        elif self._answering:
            yield from self.close()

    def close(self) -> Iterator[TextDelta | ReasoningDelta]:
        held, self._held = self._held, ""
        if held:
            yield ReasoningDelta(held) if self._inside or self._already_open else TextDelta(held)

    def _look_for_opening(self) -> None:
        """Decides nothing while the answer so far could still become a tag."""
        start = self._held.lstrip()
        tag = next((tag for tag in TAGS if tag.startswith(start[: len(tag)])), None)
        if tag is None or len(self._held) - len(start) > LEADING_SPACE:
            self._inside, self._answering = self._already_open, not self._already_open
        elif start.startswith(tag):
            self._inside, self._held = True, start.removeprefix(tag)
            self._closing = TAGS[tag]

    def _reasoning(self) -> Iterator[TextDelta | ReasoningDelta]:
        reasoning, closed, self._held = self._held.partition(self._closing)
        if not closed and self._closing.startswith(tail := reasoning[reasoning.rfind("<") :]):
            reasoning, self._held = reasoning.removesuffix(tail), tail
        if reasoning:
            yield ReasoningDelta(reasoning)
        if closed:
            self._inside, self._already_open, self._answering = False, False, True
            yield from self.close()
