from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Meta

from assistant.tools.base import ToolError
from assistant.tools.function import tool

Zone = Annotated[str, Meta(max_length=100, description="An IANA name, such as Europe/Lisbon.")]


@tool(needs_approval=False, safe_to_repeat=True, seconds=10)
def current_time(time_zone: Zone = "UTC") -> str:
    """Gives the current date and time."""
    try:
        now = datetime.now(ZoneInfo(time_zone))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ToolError("There is no such time zone. Give an IANA name, such as Europe/Lisbon.") from None
    return f"{now:%A} {now.isoformat(timespec='seconds')} ({time_zone})"
