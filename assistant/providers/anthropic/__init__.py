"""Anthropic's Messages API."""

from assistant.providers.anthropic.provider import Anthropic

__all__ = ["Anthropic"]
