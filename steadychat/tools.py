"""For a function that models may call."""

from assistant.tools.base import ToolContext, ToolError
from assistant.tools.function import tool
from assistant.tools.results import Result
from providers.events import Citation

__all__ = ["Citation", "Result", "ToolContext", "ToolError", "tool"]
