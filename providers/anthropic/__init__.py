"""Anthropic's Messages API."""

from providers.anthropic.provider import Anthropic

__all__ = ["Anthropic"]
