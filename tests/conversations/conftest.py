"""One conversation, and a client for each way of standing to it. No worker runs, so replies stay queued."""

import pytest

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
