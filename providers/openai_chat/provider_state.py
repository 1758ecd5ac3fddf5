"""What a server wants back in later requests. Only the model that made it gets it: others may reject it."""

from typing import Any

from providers.prompt import Metadata

KEY = "openai-chat"


def keep(model: str, **values: Any) -> Metadata:
    kept = {name: value for name, value in values.items() if value}
    return {KEY: {"model": model, **kept}} if kept else {}


def kept_for(model: str, metadata: Metadata) -> dict[str, Any]:
    kept = metadata.get(KEY, {})
    return kept if kept.get("model") == model else {}
