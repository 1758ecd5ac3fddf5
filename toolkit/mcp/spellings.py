"""Puts a server's entry, as another MCP client may have written it, into the spelling that we read."""

import os
import re
from typing import Any

Entry = dict[str, Any]

OUR_KEYS = {
    "serverUrl": "url",  # Windsurf
    "httpUrl": "url",  # Gemini CLI
    "transport": "type",
    "transportType": "type",
    "excludeTools": "disabledTools",  # Gemini CLI
}
VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")


def is_turned_off(entry: object) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False)


def respelled(entry: Entry) -> Entry:
    given = {key: value for key, value in entry.items() if value is not None}
    ours = {OUR_KEYS[key]: value for key, value in given.items() if key in OUR_KEYS} | given
    if not isinstance(ours.get("type", ""), str):
        del ours["type"]  # an object under "transport", which repeats the rest
    for key in ours.keys() & {"command", "cwd", "url"}:
        ours[key] = _expanded(ours[key])
    if isinstance(ours.get("args"), list):
        ours["args"] = [_as_text(each) for each in ours["args"]]
    for key in ("env", "headers"):
        if isinstance(ours.get(key), dict):
            ours[key] = {name: _as_text(value) for name, value in ours[key].items() if value is not None}
    return ours


def _as_text(value: object) -> object:
    """A port or a flag is often written without quotes."""
    return str(value).lower() if isinstance(value, int | float) else _expanded(value)


def _expanded(value: object) -> object:
    return VARIABLE.sub(_value_of, value) if isinstance(value, str) else value


def _value_of(variable: re.Match[str]) -> str:
    """One that is not set stays as written, since it may be meant for a shell."""
    fallback = variable[0] if variable["default"] is None else variable["default"]
    return os.environ.get(variable["name"], fallback)
