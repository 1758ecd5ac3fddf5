"""The tools that the TOOLS setting names."""

import re
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.tools.base import Tool
from assistant.tools.function import FunctionTool

NAME = re.compile("[A-Za-z0-9_-]{1,64}")  # what every vendor takes


def registered() -> list[Tool]:
    tools = [_load(path) for path in settings.TOOLS]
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
