"""For a function that prepares each reply."""

from assistant.turn.middleware import Preparation
from plumbing.errors import DomainError as StreamError

__all__ = ["Preparation", "StreamError"]
