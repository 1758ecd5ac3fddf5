"""For a class that speaks to a kind of model server."""

from providers.base import Provider, ProviderError
from providers.controls import JsonFormat, NamedTool, Sampling
from providers.events import (
    Event,
    Finish,
    ReasoningDelta,
    TextDelta,
    TokenCount,
    ToolCallDelta,
    ToolCallStart,
)
from providers.prompt import Image, PromptMessage, Request, Tool, ToolCall

__all__ = [
    "Event",
    "Finish",
    "Image",
    "JsonFormat",
    "NamedTool",
    "PromptMessage",
    "Provider",
    "ProviderError",
    "ReasoningDelta",
    "Request",
    "Sampling",
    "TextDelta",
    "TokenCount",
    "Tool",
    "ToolCall",
    "ToolCallDelta",
    "ToolCallStart",
]
