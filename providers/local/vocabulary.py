"""Turns text into tokens and back."""

import re
from collections.abc import Sequence
from pathlib import Path

from tokenizers import DecodeStream, Tokenizer

SURROGATE = re.compile("[\ud800-\udfff]")


class Vocabulary:
    def __init__(self, checkpoint: Path) -> None:
        self._tokenizer = Tokenizer.from_file(checkpoint / "tokenizer.json").compile()
        self._pieces = self._tokenizer.get_vocab()
        added = self._tokenizer.added_tokens
        self.special = {token.content: token_id for token_id, token in added.items() if token.special}
        self.longest_token = max(map(len, self._pieces))

    def encode(self, text: str) -> list[int]:
        """Never gives a special token, whatever the text spells."""
        encoding = self._tokenizer.encode(
            SURROGATE.sub("\ufffd", text),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return encoding.ids

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    def decoder(self, preceding: Sequence[int]) -> DecodeStream:
        """Holds back a character until all its bytes have come."""
        return self._tokenizer.decode_stream(preceding)

    def extensions(self, token: int) -> list[int]:
        """The token and all ordinary tokens that start with it."""
        start = self._tokenizer.id_to_token(token) or ""
        pieces = self._pieces.items()
        return [other for piece, other in pieces if piece.startswith(start) and piece not in self.special]
