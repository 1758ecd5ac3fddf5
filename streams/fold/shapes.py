"""The fields that the fold reads from each type of frame."""

from typing import Any, NamedTuple

Frame = dict[str, Any]


class Shape(NamedTuple):
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_PROVIDER = ("providerMetadata",)
_TOOL = ("providerMetadata", "providerExecuted", "toolMetadata", "dynamic")

# `finish-step`, `abort` and `error` change neither parts nor metadata, so they need no shape.
_SHAPES = {
    "start": Shape((), ("messageId", "messageMetadata")),
    "finish": Shape((), ("messageMetadata",)),
    "message-metadata": Shape(("messageMetadata",)),
    "start-step": Shape(),
    "reset-step": Shape(),
    "text-start": Shape(("id",), _PROVIDER),
    "text-delta": Shape(("id", "delta"), _PROVIDER),
    "text-end": Shape(("id",), (*_PROVIDER, "citations")),
    "reasoning-start": Shape(("id",), _PROVIDER),
    "reasoning-delta": Shape(("id", "delta"), _PROVIDER),
    "reasoning-end": Shape(("id",), _PROVIDER),
    "tool-input-start": Shape(("toolCallId", "toolName"), (*_TOOL, "title", "inputEncoding")),
    "tool-input-delta": Shape(("toolCallId", "inputTextDelta")),
    "tool-input-available": Shape(("toolCallId", "toolName", "input"), (*_TOOL, "title")),
    "tool-input-error": Shape(("toolCallId", "toolName", "input", "errorText"), _TOOL),
    "tool-approval-request": Shape(
        ("toolCallId", "approvalId"),
        ("approvalDescriptor", "inputSchemaInput", "reason", "isAutomatic", "signature"),
    ),
    "tool-approval-response": Shape(("approvalId", "approved"), (*_PROVIDER, "providerExecuted", "reason")),
    "tool-output-available": Shape(("toolCallId", "output"), (*_TOOL, "preliminary")),
    "tool-output-error": Shape(("toolCallId", "errorText"), _TOOL),
    "tool-output-denied": Shape(("toolCallId",)),
    "file": Shape(("url", "mediaType"), _PROVIDER),
    "reasoning-file": Shape(("url", "mediaType"), _PROVIDER),
    "source-url": Shape(("sourceId", "url"), (*_PROVIDER, "title")),
    "source-document": Shape(("sourceId", "mediaType", "title"), (*_PROVIDER, "filename")),
    "custom": Shape(("kind",), _PROVIDER),
    "steering-message": Shape(("id", "parts")),
}
_DATA = Shape(("data",), ("id", "transient"))

# A field has the same type in every frame. Those not listed are strings.
_FIELD_TYPES: dict[str, type] = {
    **dict.fromkeys(("approved", "dynamic", "isAutomatic", "preliminary"), bool),
    **dict.fromkeys(("providerExecuted", "transient"), bool),
    **dict.fromkeys(("messageMetadata", "providerMetadata", "toolMetadata"), dict),
    **dict.fromkeys(("citations", "parts"), list),
    **dict.fromkeys(("approvalDescriptor", "data", "input", "inputSchemaInput", "output"), object),
}


def conform(frame: object) -> Frame | None:
    """A copy of `frame` with only the fields of its shape, or None if it has no shape or breaks it."""
    if not isinstance(frame, dict) or not isinstance(kind := frame.get("type"), str):
        return None
    shape = _DATA if kind.startswith("data-") else _SHAPES.get(kind)
    if shape is None:
        return None
    known = {"type": kind}
    for name in shape.required + shape.optional:
        if name in frame and isinstance(frame[name], _FIELD_TYPES.get(name, str)):
            known[name] = frame[name]
        elif name in shape.required or frame.get(name) is not None:
            return None
    return known


def pick(frame: Frame, *names: str) -> dict[str, Any]:
    return {name: frame[name] for name in names if name in frame}
