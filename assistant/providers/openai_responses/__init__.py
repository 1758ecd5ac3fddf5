"""OpenAI's Responses API, with nothing stored at the provider."""

from assistant.providers.openai_responses.provider import OpenAIResponses

__all__ = ["OpenAIResponses"]
