import pytest

from streams.bus import bus
from streams.bus.notices import Event


@pytest.fixture(autouse=True)
def commits(transactional_db):
    """An erasure has transactions of its own, and SQLite cannot rewrite its file inside one."""


@pytest.fixture
def notices(monkeypatch):
    """What other processes and open tabs are told."""
    monkeypatch.setattr(bus, "publish_on_commit", (notices := []).append)
    return notices


@pytest.fixture
def told(notices):
    """Whether a user's tabs were told that a conversation has changed."""

    def told(user, conversation):
        events = [notice for notice in notices if isinstance(notice, Event) and str(user.pk) in notice.users]
        return any("conversation.changed" in each.text and str(conversation) in each.text for each in events)

    return told
