"""Each of these registers its pages."""

from assistant.admin import (
    chat_models,  # noqa: F401
    defaults,  # noqa: F401
    health,  # noqa: F401
    live,  # noqa: F401
    providers,  # noqa: F401
    usage,  # noqa: F401
)
