"""Lays out a conversation with the model's chat template, and fits it into the context."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

from jinja2.sandbox import ImmutableSandboxedEnvironment

from providers.base import ProviderError
from providers.local.checkpoint import read_json, unsupported
from providers.local.vocabulary import Vocabulary
from providers.prompt import PromptMessage

PLACEHOLDER = re.compile("\0([0-9]+)\0")


@dataclass(frozen=True, slots=True)
class Prompt:
    tokens: list[int]
    omitted: int


class ChatTemplate:
    def __init__(self, checkpoint: Path, vocabulary: Vocabulary) -> None:
        config = read_json(checkpoint / "tokenizer_config.json")
        file = checkpoint / "chat_template.jinja"
        source = file.read_text(encoding="utf-8") if file.exists() else config.get("chat_template")
        if not isinstance(source, str) or not vocabulary.special:
            raise unsupported("it has no chat template")
        names = {key: _spelling(config.get(key)) for key in ("bos_token", "eos_token")}
        self._template = _sandbox().from_string(source, globals=names)
        self._vocabulary = vocabulary
        longest_first = sorted(vocabulary.special, key=len, reverse=True)
        self._special = re.compile(f"({'|'.join(map(re.escape, longest_first))})")

    def fit(self, messages: Sequence[PromptMessage], limit: int) -> Prompt:
        """Drops the oldest turns until the rest fits. Opening system messages are the last to go."""
        opening = next((i for i, message in enumerate(messages) if message.role != "system"), 0)
        turns = [i for i in range(opening + 1, len(messages) - 1) if messages[i].role == "user"]
        last = max(len(messages) - 1, 0)
        cuts = [(0, 0), *((opening, turn) for turn in turns), (opening, last), (0, last)]

        def without(cut: tuple[int, int]) -> list[PromptMessage]:
            return [*messages[: cut[0]], *messages[cut[1] :]]

        smallest = bisect_left(cuts, True, key=lambda cut: self._fits(without(cut), limit))
        if smallest == len(cuts):
            advice = "Shorten it, or connect a larger model."
            message = f"This message is longer than the {limit:,} tokens that the embedded model reads."
            raise ProviderError("context_too_long", f"{message} {advice}")
        kept = without(cuts[smallest])
        return Prompt(self.encode(kept), omitted=len(messages) - len(kept))

    def encode(self, messages: Sequence[PromptMessage]) -> list[int]:
        """The template only sees placeholders, so each special token in its output is its own."""
        blanks = [{"role": message.role, "content": f"\0{i}\0"} for i, message in enumerate(messages)]
        tokens = []
        for piece in self._special.split(self._template.render(messages=blanks, add_generation_prompt=True)):
            if piece in self._vocabulary.special:
                tokens.append(self._vocabulary.special[piece])
            else:
                text = PLACEHOLDER.sub(lambda blank: messages[int(blank[1])].text, piece)
                tokens += self._vocabulary.encode(text)
        return tokens

    def _fits(self, messages: Sequence[PromptMessage], limit: int) -> bool:
        characters = sum(len(message.text) for message in messages)
        hopeless = len(messages) > limit or characters > limit * self._vocabulary.longest_token
        return not hopeless and len(self.encode(messages)) <= limit


def _sandbox() -> ImmutableSandboxedEnvironment:
    """With the settings and functions that chat templates are written for."""
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    sandbox.globals["raise_exception"] = _refuse
    sandbox.globals["strftime_now"] = lambda pattern: datetime.now(UTC).strftime(pattern)
    return sandbox


def _refuse(reason: str) -> NoReturn:
    message = "The model's chat template does not accept this conversation. Start a new one."
    raise ProviderError("prompt_refused", message)


def _spelling(token: str | dict[str, str] | None) -> str:
    return token["content"] if isinstance(token, dict) else token or ""
