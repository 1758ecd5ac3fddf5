from typing import Any


def prose_of(parts: list[dict[str, Any]], heading: str = "") -> str:
    """A message's text for a person to read, with each part as a paragraph, as on the chat page."""
    texts = [heading, *(part["text"] for part in parts if part["type"] == "text")]
    return "\n\n".join(text for text in texts if text.strip())


def file_names(parts: list[dict[str, Any]]) -> list[str]:
    """A reply's file has its name in `providerMetadata`, since the AI SDK's frame has no such field."""
    files = (part for part in parts if part["type"] == "file")
    names = (part.get("providerMetadata", {}).get("steadychat", part).get("filename") for part in files)
    return [name for name in names if name]
