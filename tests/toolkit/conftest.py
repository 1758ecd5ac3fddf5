from tests.assistant.conftest import conversation, editor, outsider, owner, viewer
from tests.assistant.tools.conftest import client, notebook

__all__ = ["client", "conversation", "editor", "notebook", "outsider", "owner", "viewer"]
