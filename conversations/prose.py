from typing import Any


def prose_of(parts: list[dict[str, Any]], heading: str = "") -> str:
    """A message's text for a person to read, with each part as a paragraph, as on the chat page."""
    texts = [heading, *(part["text"] for part in parts if part["type"] == "text")]
    return "\n\n".join(text for text in texts if text.strip())
