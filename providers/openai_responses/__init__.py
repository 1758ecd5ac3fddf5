"""OpenAI's Responses API, with nothing stored at the provider."""

from providers.openai_responses.provider import OpenAIResponses

__all__ = ["OpenAIResponses"]
