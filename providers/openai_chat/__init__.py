"""OpenAI's Chat Completions, which Ollama, llama.cpp, vLLM and many others speak too."""

from providers.openai_chat.provider import OpenAIChat

__all__ = ["OpenAIChat"]
