"""One conversation, and a client for each way of standing to it. No worker runs, so replies stay queued."""

import json
from uuid import UUID

import pytest

from accounts.models import User
from streams.bus import bus
from streams.bus.notices import Event
from tests.harness.client import Client


@pytest.fixture
def owner(ada):
    return Client(ada)


@pytest.fixture
def conversation(owner):
    return owner.conversation(title="Plans")


@pytest.fixture
def editor(owner, conversation, bob):
    owner.share(conversation, bob, "editor")
    return Client(bob)


@pytest.fixture
def viewer(owner, conversation, make_user):
    owner.share(conversation, vera := make_user("vera"), "viewer")
    return Client(vera)


@pytest.fixture
def outsider(eve):
    return Client(eve)


@pytest.fixture
def notices(monkeypatch):
    """What other processes and open tabs are told."""
    monkeypatch.setattr(bus, "publish_on_commit", (notices := []).append)
    return notices


@pytest.fixture
def events(notices):
    """Who was told what, and of which conversation."""

    def events():
        sent = [(each.users, json.loads(each.text)) for each in notices if isinstance(each, Event)]
        return {
            (user, body["event"], UUID(body["conversation"]))
            for users, body in sent
            for user in User.objects.filter(pk__in=users)
        }

    return events
