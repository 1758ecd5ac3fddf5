"""The frames about one call."""

import json
from typing import NoReturn

import msgspec

from assistant.tools.base import Arguments
from assistant.tools.results import Result
from assistant.tools.stored_results import StoredResult
from streams.batch import encode
from streams.fold import Frame, Part
from streams.fold.partial_json import MAX_DEPTH

ARGUMENT_BYTES = 256 * 2**10
LONGEST_INDENTED = 8000  # indenting multiplies the size of a deeply nested value


def input_frame(call: str, name: str, text: str, *, cut_short: bool) -> Frame:
    """Ends the input. From here on the log's copy is the one that is shown, approved and run."""
    head = {"toolCallId": call, "toolName": name, "dynamic": True}
    try:
        if cut_short:
            raise ValueError("the answer was cut off before they were whole")
        return {"type": "tool-input-available", "input": _parse(text)} | head
    except ValueError as error:
        return {"type": "tool-input-error", "input": {}, "errorText": f"Bad arguments: {error}."} | head


def _parse(text: str) -> dict[str, object]:
    too_deep = ValueError(f"they are nested over {MAX_DEPTH} deep")
    try:
        arguments = json.loads(text.strip() or "{}", parse_constant=_refuse)
    except json.JSONDecodeError as error:
        raise ValueError(f"they are not valid JSON ({error})") from None
    except RecursionError:
        raise too_deep from None
    if not isinstance(arguments, dict):
        raise ValueError("they must be a JSON object")
    if _is_deeper(arguments, MAX_DEPTH):
        raise too_deep
    if len(encode(arguments)) > ARGUMENT_BYTES:
        raise ValueError(f"they are over {ARGUMENT_BYTES // 2**10} KiB")
    return arguments


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"JSON has no {constant}")


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not depth or any(_is_deeper(item, depth - 1) for item in items)


def result_frames(call: str, result: Result, shown: list[Part]) -> list[Frame]:
    """The files come first: if the worker dies among these frames, the next one adds those not yet shown."""
    stored = result.file_parts if isinstance(result, StoredResult) else ()
    files = [part for part in stored if part not in shown]
    head = {"toolCallId": call, "dynamic": True}
    if result.failed:
        return [*files, {"type": "tool-output-error", "errorText": result.text} | head]
    sources = [source.as_frame(f"{call}-{number}") for number, source in enumerate(result.sources)]
    return [*files, {"type": "tool-output-available", "output": result.text} | head, *sources]


def denied_frame(call: str) -> Frame:
    return {"type": "tool-output-denied", "toolCallId": call}


def request_frame(call: str, arguments: Arguments) -> Frame:
    """JavaScript rounds a long integer, so then the arguments go as text too: what is shown is what runs."""
    frame: Frame = {"type": "tool-approval-request", "toolCallId": call, "approvalId": f"approval_{call}"}
    if not _has_long_integer(arguments):
        return frame
    text = encode(arguments).decode()
    shown = text if len(text) > LONGEST_INDENTED else msgspec.json.format(text)
    return frame | {"approvalDescriptor": {"inputText": shown}}


def _has_long_integer(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_long_integer, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= 2**53


def response_frame(approval: str, *, approved: bool, reason: str = "") -> Frame:
    frame = {"type": "tool-approval-response", "approvalId": approval, "approved": approved}
    return frame | ({"reason": reason} if reason else {})
