"""Shows frames: the reply's text on standard output, and what else it does on standard error."""

import json

from assistant.terminal.plain import PlainPieces
from assistant.terminal.screen import Screen
from assistant.tools.registry import built_in
from assistant.turn.limits import Limit
from streams.fold import Frame

LIMITS = {
    Limit.TIME: "The time is up",
    Limit.STEPS: "The steps are used up",
    Limit.REPETITION: "The calls find nothing new",
}


class Narrator:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._text = PlainPieces()
        self._has_spoken = self._is_new_paragraph = False
        self._calls: dict[str, str] = {}  # what each is called
        self._last_note = ""

    def show(self, frame: Frame) -> None:
        match frame:
            case {"type": "text-delta", "delta": delta}:
                self._say(self._text.add(delta))
            case {"type": "text-end"}:
                self._say(self._text.rest())
            case {"type": "start-step"}:
                self._is_new_paragraph = self._has_spoken
            case _ if (note := self._note_on(frame)) and (note != self._last_note or "toolCallId" in frame):
                self._last_note = note
                self._screen.note(note)

    def _say(self, text: str) -> None:
        if text and self._is_new_paragraph:
            self._is_new_paragraph = False
            self._screen.end_line()
            self._screen.say("\n")
        self._has_spoken |= bool(text)
        self._screen.say(text)

    def _note_on(self, frame: Frame) -> str:
        match frame:
            case {"toolCallId": call}:
                return self._note_on_call(call, frame)
            case {"type": "reasoning-start"}:
                return "Thinking..."
            case {"type": "data-progress", "data": {"done": False, "label": label, "fraction": fraction}}:
                return f"{label}..." if fraction is None else f"{label}: {int(fraction * 10) * 10}%"
            case {"type": "source-url" | "source-document"}:
                return f"Source: {frame.get('title', '')} {frame.get('url', '')}"
            case {"type": "message-metadata", "messageMetadata": {"limit": limit}}:
                return f"{LIMITS[limit]}, so the model is asked to conclude."
        return ""

    def _note_on_call(self, call: str, frame: Frame) -> str:
        match frame:
            case {"type": "tool-input-available", "toolName": name, "input": arguments}:
                title = built_in[name].title_of(arguments) if name in built_in else ""
                self._calls[call] = title or f"Tool {name}"
                result = "started" if title else json.dumps(arguments, ensure_ascii=False)
            case {"type": "tool-output-available"}:
                result = "ended"
            case {"type": "tool-output-denied"}:
                result = "denied"
            case {"errorText": error}:
                result = f"failed. {error}"
            case _:
                return ""
        return f"{self._calls.get(call, 'A tool')}: {result}"
