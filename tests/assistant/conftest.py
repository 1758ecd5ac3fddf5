from tests.conversations.conftest import conversation, editor, outsider, owner, viewer

__all__ = ["conversation", "editor", "outsider", "owner", "viewer"]
