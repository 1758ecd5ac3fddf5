"""For an operator's own code that shuts users out, such as a script that follows a directory."""

from assistant.actions.activation import deactivate, reactivate

__all__ = ["deactivate", "reactivate"]
