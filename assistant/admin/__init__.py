from assistant.admin import chat_models, defaults, providers, usage  # noqa: F401 - each registers its pages
