"""One stream's frames on their way to the log: joined, encoded, counted and numbered."""

from plumbing.errors import DomainError
from streams import limits
from streams.batch import Batch, encode, pack
from streams.fold import Frame

# The field that holds a delta's text, by the frame's type.
DELTA_FIELD = {"text-delta": "delta", "reasoning-delta": "delta", "tool-input-delta": "inputTextDelta"}
# What a delta may carry besides its text.
HEAD_BYTES = limits.FRAME_BYTES - 6 * limits.DELTA_CHARACTERS


class TooLarge(DomainError):
    def __init__(self, limit: str) -> None:
        super().__init__("too_large", f"The reply was ended at its limit of {limit}.")


def _within(encoded: bytes, limit: int) -> bytes:
    if len(encoded) > limit:
        raise TooLarge(f"{limits.FRAME_BYTES // limits.KIB} KiB in one frame")
    return encoded


class Outbox:
    def __init__(self, length: int = 0, size: int = 0) -> None:
        self.backlog = 0  # about how many bytes are waiting here
        self._length = length  # of the whole log, with the encoded frames here
        self._size = size
        self._encoded: list[bytes] = []
        # Neighbouring deltas of one part wait as one frame without its text, and the pieces.
        self._head: Frame = {}
        self._pieces: list[str] = []
        self._characters = 0

    def add(self, frame: Frame) -> None:
        if field := DELTA_FIELD.get(frame["type"]):
            text, head = frame[field], frame | {field: ""}
            for start in range(0, len(text) or 1, limits.DELTA_CHARACTERS):
                self._add_delta(head, text[start : start + limits.DELTA_CHARACTERS])
            return
        encoded = _within(encode(frame), limits.FRAME_BYTES)
        self._open_frame(len(encoded))
        self._keep(encoded)
        self.backlog += len(encoded)

    def take(self) -> list[Batch]:
        """Numbers what is waiting. From here on these frames never change."""
        self._seal()
        encoded, self._encoded, self.backlog = self._encoded, [], 0
        return list(pack(self._length - len(encoded), encoded))

    def _add_delta(self, head: Frame, text: str) -> None:
        if head != self._head or self._characters + len(text) > limits.DELTA_CHARACTERS:
            self._open_frame(len(_within(encode(head), HEAD_BYTES)) + len(text))
            self._head = head
        self._pieces.append(text)
        self._characters += len(text)
        self.backlog += len(text) or 1

    def _open_frame(self, size: int) -> None:
        self._seal()
        if self._length >= limits.STREAM_FRAMES:
            raise TooLarge(f"{limits.STREAM_FRAMES:,} frames")
        if self._size + size > limits.STREAM_BYTES:
            raise TooLarge(f"{limits.STREAM_BYTES // limits.MIB} MiB")

    def _seal(self) -> None:
        if self._head:
            self._keep(encode(self._head | {DELTA_FIELD[self._head["type"]]: "".join(self._pieces)}))
            self._head, self._pieces, self._characters = {}, [], 0

    def _keep(self, encoded: bytes) -> None:
        self._encoded.append(encoded)
        self._length += 1
        self._size += len(encoded)
