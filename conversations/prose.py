from typing import Any


def prose_of(parts: list[dict[str, Any]]) -> str:
    """A message's text for a person to read, with each part as a paragraph, as on the chat page."""
    return "\n\n".join(part["text"] for part in parts if part["type"] == "text" and part["text"].strip())
