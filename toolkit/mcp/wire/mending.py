"""Mends a list of tools before the client reads it. The client refuses all of them over a flaw in one."""

from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]

BEYOND_MENDING = "steadychat/invalidSchema"  # in a tool's `_meta`


async def mend_tool_list(message: Any, call_next: Callable[[Any], Awaitable[Json]]) -> Json:
    result = await call_next(message)
    if message.method != "tools/list" or not isinstance(tools := result.get("tools"), list):
        return result
    named = [tool for tool in tools if isinstance(tool, dict) and isinstance(tool.get("name"), str)]
    return result | {"tools": [_mended(tool) for tool in named]}


def _mended(tool: Json) -> Json:
    """Keeps only what we read, so that a flaw in an icon or an output schema costs nothing."""
    texts = {key: tool[key] for key in ("name", "title", "description") if isinstance(tool.get(key), str)}
    schema = _object_schema(tool.get("inputSchema") or {})
    if schema is None:
        return texts | {"inputSchema": {"type": "object"}, "_meta": {BEYOND_MENDING: True}}
    return texts | {"inputSchema": schema}


def _object_schema(schema: object) -> Json | None:
    """Go writes an empty field as null, and PHP an empty object as a list."""
    if not isinstance(schema, dict):
        return None
    filled = {keyword: value for keyword, value in schema.items() if value not in (None, [])}
    kinds = filled.get("type", "object")
    properties, required = filled.get("properties", {}), filled.get("required", [])
    is_sound = (
        "object" in (kinds if isinstance(kinds, list) else [kinds])
        and isinstance(filled.get("$schema", ""), str)
        and isinstance(properties, dict)
        and all(isinstance(each, dict | bool) for each in properties.values())
        and isinstance(required, list)
        and all(isinstance(name, str) for name in required)
    )
    return filled | {"type": "object"} if is_sound else None
