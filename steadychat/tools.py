"""For a function that models may call."""

from assistant.tools.base import ToolContext, ToolError
from assistant.tools.function import tool
from assistant.tools.results import File, LocatedCitation, Result
from providers.events import Citation

__all__ = ["Citation", "File", "LocatedCitation", "Result", "ToolContext", "ToolError", "tool"]
