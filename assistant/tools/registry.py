"""The tools that features register, and those of them and of the operator's that are switched on."""

import re
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.tools.base import Tool
from assistant.tools.function import FunctionTool

NAME = re.compile("[A-Za-z0-9_-]{1,64}")  # what every vendor takes
ALL_BUILT_IN = "built-in"  # the TOOLS setting's default

built_in: dict[str, Tool] = {}


def register(tool: Tool) -> None:
    if tool.name in built_in:
        raise ImproperlyConfigured(f"Two built-in tools are named {tool.name}.")
    built_in[tool.name] = tool


def enabled() -> list[Tool]:
    """In the setting's order."""
    tools: list[Tool] = []
    for name in settings.TOOLS:
        if name == ALL_BUILT_IN:
            tools += built_in.values()
        else:
            tools.append(built_in.get(name) or _load(name))
    if len({tool.name for tool in tools}) < len(tools):
        raise ImproperlyConfigured("STEADYCHAT_TOOLS has two tools with the same name.")
    return tools


@cache
def _load(path: str) -> Tool:
    try:
        found = import_string(path)
        found = found() if isinstance(found, type) else found
        tool = found if isinstance(found, Tool) else FunctionTool(found)
    except (ImportError, TypeError, AttributeError) as error:
        raise ImproperlyConfigured(f"STEADYCHAT_TOOLS names {path}, which is not a tool: {error}") from None
    if not NAME.fullmatch(tool.name):
        raise ImproperlyConfigured(f"STEADYCHAT_TOOLS names {path}, whose name is not 1 to 64 ASCII letters.")
    return tool
