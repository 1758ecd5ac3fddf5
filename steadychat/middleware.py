"""For a function that prepares each reply."""

from assistant.middleware import Preparation
from streams.errors import StreamError

__all__ = ["Preparation", "StreamError"]
