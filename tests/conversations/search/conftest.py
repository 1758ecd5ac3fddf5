from tests.conversations.conftest import conversation, editor, outsider, owner  # noqa: F401
