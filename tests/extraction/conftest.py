from tests.conversations.attachments.conftest import api, own_storage

__all__ = ["api", "own_storage"]
