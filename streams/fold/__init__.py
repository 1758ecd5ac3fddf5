"""The fold: turns a reply's frames into its message parts, as the AI SDK's client would.

`static/src/fold/` is its twin in the browser, and `tests/fold/` holds both to the SDK's results.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from streams.fold.drafts import Draft, Part, snapshot
from streams.fold.partial_json import MAX_DEPTH
from streams.fold.shapes import Frame, conform
from streams.fold.text import OpenTexts
from streams.fold.tools import ToolCalls, awaits_result, fail_call

__all__ = ["Fold", "Frame", "Part"]

# No SDK frame can name an open part whose id was reused, or forgotten by `reset-step`. This
# transient frame of ours closes such parts; the SDK ignores it.
CLOSE_STRANDED = "data-close-stranded"


class Fold:
    """Frames in, parts out, in time linear in the frames.

    A frame that is malformed, of an unknown type or about a part that is not there is skipped.
    Values inside frames are shared with the parts, not copied, and never modified.
    """

    def __init__(self) -> None:
        self.cursor = 0
        self._message = _Message("")

    def apply(self, frame: Frame) -> None:
        self.cursor += 1
        known = conform(frame)
        if known is None:
            return
        if known.get("messageId", self._message.id) != self._message.id:
            self._message = _Message(known["messageId"])  # a `start` with a new id begins afresh
        self._message.apply(known)

    def extend(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            self.apply(frame)

    @property
    def parts(self) -> list[Part]:
        return [snapshot(draft) for draft in self._message.drafts]

    @property
    def metadata(self) -> dict[str, Any]:
        return _merge({}, self._message.metadata)

    def open_id(self, kind: Literal["text", "reasoning"]) -> str | None:
        """The id of the latest part of that kind that is still open."""
        return (self._message.text if kind == "text" else self._message.reasoning).latest_id()

    def closing_frames(self, reason: str) -> list[Frame]:
        """Frames that end every open part, and fail with `reason` every call that has no final result."""
        return self._message.closing_frames(reason)


class _Message:
    def __init__(self, message_id: str) -> None:
        self.id = message_id
        self.drafts: list[Draft] = []
        self.metadata: dict[str, Any] = {}
        self.text = OpenTexts("text", self.drafts)
        self.reasoning = OpenTexts("reasoning", self.drafts)
        self.tools = ToolCalls(self.drafts)
        self._data: dict[tuple[str, str | None], Draft] = {}
        self._rules = self._rules_by_type()

    def apply(self, frame: Frame) -> None:
        """A frame with no rule of its own is a data part, or else a whole part as it stands."""
        put = self._put_data if frame["type"].startswith("data-") else self.drafts.append
        self._rules.get(frame["type"], put)(frame)

    def closing_frames(self, reason: str) -> list[Frame]:
        frames = self.text.closing_frames() + self.reasoning.closing_frames()
        frames += self.tools.closing_frames(reason)
        if len(frames) < sum(_is_streaming(draft) or awaits_result(draft) for draft in self.drafts):
            frames.append({"type": CLOSE_STRANDED, "data": reason, "transient": True})
        return frames

    def _rules_by_type(self) -> dict[str, Callable[[Frame], None]]:
        return {
            "start": self._merge_metadata,
            "finish": self._merge_metadata,
            "message-metadata": self._merge_metadata,
            "start-step": self._start_step,
            "reset-step": self._reset_step,
            "text-start": self.text.start,
            "text-delta": self.text.append,
            "text-end": self.text.end,
            "reasoning-start": self.reasoning.start,
            "reasoning-delta": self.reasoning.append,
            "reasoning-end": self.reasoning.end,
            "tool-input-start": self.tools.start_input,
            "tool-input-delta": self.tools.append_input,
            "tool-input-available": self.tools.accept_input,
            "tool-input-error": self.tools.reject_input,
            "tool-approval-request": self.tools.request_approval,
            "tool-approval-response": self.tools.answer_approval,
            "tool-output-available": self.tools.succeed,
            "tool-output-error": self.tools.fail,
            "tool-output-denied": self.tools.deny,
            CLOSE_STRANDED: self._close_stranded,
        }

    def _merge_metadata(self, frame: Frame) -> None:
        _merge(self.metadata, frame.get("messageMetadata", {}))

    def _start_step(self, _: Frame) -> None:
        self.drafts.append({"type": "step-start"})
        self.tools.start_step()

    def _reset_step(self, _: Frame) -> None:
        while self.drafts and self.drafts[-1]["type"] != "step-start":
            dropped = self.drafts.pop()
            self._data.pop((dropped["type"], dropped.get("id")), None)
        self.text.reset_step()
        self.reasoning.reset_step()
        self.tools.reset_step()

    def _put_data(self, frame: Frame) -> None:
        if frame.get("transient"):
            return
        key = frame["type"], frame.get("id")
        if "id" in frame and key in self._data:
            self._data[key]["data"] = frame["data"]
        else:
            self._data[key] = frame
            self.drafts.append(frame)

    def _close_stranded(self, frame: Frame) -> None:
        reason = frame["data"] if isinstance(frame["data"], str) else ""
        for draft in self.drafts:
            if _is_streaming(draft):
                draft["state"] = "done"
            elif awaits_result(draft):
                fail_call(draft, {"errorText": reason})


def _is_streaming(draft: Draft) -> bool:
    return draft.get("state") == "streaming"


def _merge(target: dict[str, Any], patch: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """Merge `patch` into `target`, copying its objects. Past MAX_DEPTH they replace instead."""
    for key, value in patch.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            inner = target.get(key)
            target[key] = _merge(inner if isinstance(inner, dict) else {}, value, depth + 1)
        else:
            target[key] = value
    return target
