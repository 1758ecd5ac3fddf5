"""Each of these registers its pages."""

from assistant.admin import chat_models, defaults, health, live, mcp_servers, providers, usage  # noqa: F401
