"""For a function that models may call."""

from assistant.providers.events import Citation
from assistant.tools.base import Result, ToolContext, ToolError
from assistant.tools.function import tool

__all__ = ["Citation", "Result", "ToolContext", "ToolError", "tool"]
