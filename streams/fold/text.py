"""The fold's rules for text and reasoning parts."""

from streams.fold.drafts import Draft, GrowingText
from streams.fold.shapes import Frame, pick


class OpenTexts:
    """The open parts of one kind. Text and reasoning do not share ids."""

    def __init__(self, kind: str, drafts: list[Draft]) -> None:
        self._kind = kind
        self._drafts = drafts
        self._open: dict[str, tuple[Draft, GrowingText]] = {}

    def start(self, frame: Frame) -> None:
        draft = {"type": self._kind, "text": "", "state": "streaming", **pick(frame, "providerMetadata")}
        if self._kind == "reasoning":
            draft["id"] = frame["id"]
        self._drafts.append(draft)
        self._open.pop(frame["id"], None)  # a reused id moves to the end, as the latest
        self._open[frame["id"]] = draft, GrowingText()

    def append(self, frame: Frame) -> None:
        if frame["id"] in self._open:
            draft, text = self._open[frame["id"]]
            draft.update(pick(frame, "providerMetadata"), text=text.append(frame["delta"]))

    def end(self, frame: Frame) -> None:
        if frame["id"] in self._open:
            draft, _ = self._open.pop(frame["id"])
            draft.update(pick(frame, "providerMetadata", "citations"), state="done")

    def reset_step(self) -> None:
        self._open.clear()

    def latest_id(self) -> str | None:
        return next(reversed(self._open), None)

    def closing_frames(self) -> list[Frame]:
        return [{"type": f"{self._kind}-end", "id": part_id} for part_id in self._open]
