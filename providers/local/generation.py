"""One reply, cut into steps short enough for others to run between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from providers.events import Event, Finish, FinishReason, Omitted, TextDelta, TokenCount, Working
from providers.local.checkpoint import Architecture, Floats
from providers.local.network import Context, Network
from providers.local.prompt import ChatTemplate
from providers.local.sampling import choose
from providers.local.stop_sequences import StopSequences
from providers.local.vocabulary import Vocabulary
from providers.prompt import Request

MAX_OUTPUT = 1024  # tokens
PROMPT_CHUNK = 32  # tokens read in one step


@dataclass(frozen=True, slots=True)
class Model:
    network: Network
    vocabulary: Vocabulary
    template: ChatTemplate

    @classmethod
    def load(cls, checkpoint: Path, graph: Path) -> Self:
        vocabulary = Vocabulary(checkpoint)
        template = ChatTemplate(checkpoint, vocabulary)
        return cls(Network(Architecture.read(checkpoint), graph), vocabulary, template)


class Generation:
    """Holds no KV cache before its first step."""

    def __init__(self, model: Model, request: Request, max_output: int = MAX_OUTPUT) -> None:
        self._network, self._vocabulary = model.network, model.vocabulary
        window = model.network.architecture.context
        self._prompt = model.template.fit(request.messages, limit=window - min(MAX_OUTPUT, window // 4))
        # A prefill that this cuts short still fills the window, and so ends the reply.
        self._written = self._vocabulary.encode(request.prefill[: window * self._vocabulary.longest_token])
        self._input = len(self._prompt.tokens) + len(self._written)
        self._output = 0
        self._capacity = min(self._input + max_output, window)
        self._context: Context | None = None
        self._sampling = request.sampling
        seed = request.sampling.seed
        self._random = np.random.default_rng(
            None if seed is None else seed % 2**64
        )  # it takes no negative one
        self._stop = StopSequences(request.stop)
        self.cache_bytes = model.network.cache_bytes(self._capacity)

    def steps(self) -> Iterator[list[Event]]:
        """Each step runs the network at most once."""
        if self._prompt.omitted:
            yield [Omitted(self._prompt.omitted)]
        if self._input >= self._capacity:
            yield self._finish("length")
            return
        self._context = context = Context(self._network, self._capacity)
        first_choices, overlap = self._reopen_last_token()
        tokens = self._prompt.tokens + self._written
        for start in range(0, len(tokens), PROMPT_CHUNK):
            logits = context.read(tokens[start : start + PROMPT_CHUNK])
            yield [Working()]
        yield from self._write(context, _only(first_choices, logits) if first_choices else logits, overlap)

    def interrupt(self) -> None:
        if self._context:
            self._context.interrupt()

    def _reopen_last_token(self) -> tuple[list[int], int]:
        """A prefill may end inside a word or on a space, where the model has never seen a token end.

        So its last token is chosen again, from those that start the same. Returns them, and how many
        of their characters the prefill has already.
        """
        whole, rest = self._vocabulary.decode(self._written), self._vocabulary.decode(self._written[:-1])
        if not self._written or rest.endswith("\ufffd"):  # that token is the end of a character
            return [], 0
        return self._vocabulary.extensions(self._written.pop()), len(whole) - len(rest)

    def _write(self, context: Context, logits: Floats, overlap: int) -> Iterator[list[Event]]:
        decoder = self._vocabulary.decoder(self._written)
        endings = set(self._vocabulary.special.values())
        while (token := choose(logits, self._written, self._random, self._sampling)) not in endings:
            self._written.append(token)
            self._output += 1
            text = decoder.step(token) or ""
            new, overlap = text[overlap:], max(overlap - len(text), 0)
            shown = self._stop.feed(new)
            yield [TextDelta(shown) if shown else Working(), self._count()]
            if self._stop.found:
                break
            if self._input + self._output >= self._capacity:
                yield self._finish("length")
                return
            logits = context.read([token])
        yield self._finish("stop")

    def _count(self) -> TokenCount:
        return TokenCount(self._input, self._output)

    def _finish(self, reason: FinishReason) -> list[Event]:
        held = [TextDelta(self._stop.held)] if self._stop.held else []
        return [*held, self._count(), Finish(reason)]


def _only(tokens: list[int], logits: Floats) -> Floats:
    narrowed = np.full_like(logits, -np.inf)
    narrowed[tokens] = logits[tokens]
    return narrowed
