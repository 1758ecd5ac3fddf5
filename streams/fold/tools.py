"""The fold's rules for tool parts."""

from typing import Any

from streams.fold.drafts import Draft, GrowingText
from streams.fold.partial_json import NOTHING, parse_partial
from streams.fold.shapes import Frame, pick

# What a part holds only for as long as it is in the state that brought it.
_STATE_FIELDS = ("output", "preliminary", "errorText", "rawInput", "inputEncoding")


class ToolCalls:
    """A reply's tool parts. Input belongs to the current step; a result may answer an earlier one."""

    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._in_step: dict[str, list[Draft]] = {}  # per id, at most one static and one dynamic call
        self._earlier: dict[str, Draft] = {}
        self._inputs: dict[str, tuple[Frame, GrowingText]] = {}
        self._approvals: dict[str, Draft] = {}

    def start_step(self) -> None:
        self._earlier.update((call_id, calls[-1]) for call_id, calls in self._in_step.items())
        self._in_step.clear()

    def reset_step(self) -> None:
        self._in_step.clear()
        self._inputs.clear()

    def start_input(self, frame: Frame) -> None:
        header = pick(frame, "toolCallId", "toolName", "dynamic", "title", "toolMetadata", "inputEncoding")
        self._inputs[frame["toolCallId"]] = header, GrowingText()
        call = self._call_for_input(frame)
        call.pop("input", None)
        _enter(call, "input-streaming", frame)

    def append_input(self, frame: Frame) -> None:
        if frame["toolCallId"] not in self._inputs:
            return
        header, text = self._inputs[frame["toolCallId"]]
        raw = text.append(frame["inputTextDelta"])
        parsed = raw if header.get("inputEncoding") == "text" else lambda: parse_partial(raw())
        call = self._call_for_input(header)
        # Input that outlives its step begins a new part. The SDK gives a dynamic one no rawInput yet.
        with_raw = "state" in call or not _is_dynamic(call)
        _enter(call, "input-streaming", header, input=parsed, rawInput=raw if with_raw else NOTHING)

    def accept_input(self, frame: Frame) -> None:
        _enter(self._call_for_input(frame), "input-available", frame)

    def reject_input(self, frame: Frame) -> None:
        if calls := self._in_step.get(frame["toolCallId"]):
            frame = {**frame, "dynamic": _is_dynamic(calls[0])}
        _enter(self._call_for_input(frame), "output-error", frame)

    def request_approval(self, frame: Frame) -> None:
        if call := self._find(frame["toolCallId"]):
            call.update(state="approval-requested", approval=_approval(frame))
            self._approvals[frame["approvalId"]] = call

    def answer_approval(self, frame: Frame) -> None:
        call = self._approvals.get(frame["approvalId"])
        if call and call["approval"]["id"] == frame["approvalId"]:
            approval = call["approval"] | pick(frame, "approved", "reason")
            call.update(pick(frame, "providerExecuted"), state="approval-responded", approval=approval)
            _keep_provider_metadata(call, frame)

    def succeed(self, frame: Frame) -> None:
        if call := self._find(frame["toolCallId"]):
            _enter(call, "output-available", frame)

    def fail(self, frame: Frame) -> None:
        if call := self._find(frame["toolCallId"]):
            fail_call(call, frame)

    def deny(self, frame: Frame) -> None:
        if call := self._find(frame["toolCallId"]):
            call["state"] = "output-denied"

    def closing_frames(self, reason: str) -> list[Frame]:
        calls = map(self._find, {**self._earlier, **self._in_step})
        return [_error_frame(call, reason) for call in calls if call and awaits_result(call)]

    def _find(self, call_id: str) -> Draft | None:
        calls = self._in_step.get(call_id)
        return calls[0] if calls else self._earlier.get(call_id)

    def _call_for_input(self, frame: Frame) -> Draft:
        dynamic, name = frame.get("dynamic", False), frame["toolName"]
        calls = self._in_step.setdefault(frame["toolCallId"], [])
        call = next((call for call in calls if _is_dynamic(call) == dynamic), None)
        if call is None:
            call = pick(frame, "toolCallId")
            calls.append(call)
            self._drafts.append(call)
        call.update({"type": "dynamic-tool", "toolName": name} if dynamic else {"type": f"tool-{name}"})
        return call


def awaits_result(draft: Draft) -> bool:
    if draft.get("state") == "output-available":
        return bool(draft.get("preliminary"))
    return "toolCallId" in draft and not draft["state"].startswith("output-")


def fail_call(call: Draft, frame: Frame) -> None:
    kept = {} if _is_dynamic(call) else pick(call, "rawInput")
    _enter(call, "output-error", frame, **kept)


def _is_dynamic(call: Draft) -> bool:
    return bool(call["type"] == "dynamic-tool")


def _enter(call: Draft, state: str, frame: Frame, **fields: Any) -> None:
    for name in _STATE_FIELDS:
        call.pop(name, None)
    brought = pick(frame, "input", "title", "toolMetadata", "providerExecuted", *_STATE_FIELDS)
    call.update(brought, state=state, **fields)
    _keep_provider_metadata(call, frame)


def _keep_provider_metadata(call: Draft, frame: Frame) -> None:
    if "providerMetadata" in frame:
        side = "result" if call["state"].startswith("output-") else "call"
        call[f"{side}ProviderMetadata"] = frame["providerMetadata"]


def _approval(request: Frame) -> dict[str, Any]:
    fields = {
        "id": request["approvalId"],
        "descriptor": request.get("approvalDescriptor"),
        "requestReason": request.get("reason"),
        "isAutomatic": request.get("isAutomatic") or None,
    }
    present = {name: value for name, value in fields.items() if value is not None}
    return present | pick(request, "inputSchemaInput", "signature")


def _error_frame(call: Draft, reason: str) -> Frame:
    # Not `tool-input-error`, even for half-streamed input: that would have to repeat the input.
    frame = {"type": "tool-output-error", "toolCallId": call["toolCallId"], "errorText": reason}
    return frame | {"dynamic": True} if _is_dynamic(call) else frame
