class StopSequences:
    """Ends a text before the first stop sequence, wherever the tokens split it."""

    def __init__(self, sequences: tuple[str, ...]) -> None:
        self.found = False
        self.held = ""  # the end of the text, for as long as it could be the start of a sequence
        self._sequences = sequences

    def feed(self, piece: str) -> str:
        """Returns the text that is now safe to show."""
        text = self.held + piece
        if places := [text.index(sequence) for sequence in self._sequences if sequence in text]:
            self.found, self.held = True, ""
            return text[: min(places)]
        safe = next((place for place in range(len(text)) if self._could_start(text[place:])), len(text))
        self.held = text[safe:]
        return text[:safe]

    def _could_start(self, ending: str) -> bool:
        return any(sequence.startswith(ending) for sequence in self._sequences)
