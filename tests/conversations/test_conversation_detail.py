import uuid

import pytest
from django.test import Client as Browser

from conversations.models import Conversation, Message
from conversations.removal import remove_conversation
from streams.models import FrameBatch, StreamSession
from tests.harness.client import error_of
from tests.privacy.working import run_jobs


@pytest.fixture
def path(conversation):
    return f"/api/conversations/{conversation}/"


def test_every_member_can_read_it(owner, editor, viewer, path):
    assert [client.get(path)["title"] for client in (owner, editor, viewer)] == ["Plans"] * 3


@pytest.mark.parametrize("method", ["GET", "PATCH", "DELETE"])
def test_for_an_outsider_it_does_not_exist(outsider, path, method):
    real, invented = (
        outsider.request(method, each) for each in (path, f"/api/conversations/{uuid.uuid4()}/")
    )

    assert error_of(real) == (404, "not_found")
    assert real.content == invented.content


def test_an_editor_renames_it_for_everyone_and_a_viewer_cannot(owner, editor, viewer, path):
    editor.succeed("PATCH", path, {"title": "Better plans"})

    assert error_of(viewer.request("PATCH", path, {"title": "Worse", "pinned": True})) == (403, "forbidden")
    assert (owner.get(path)["title"], viewer.get(path)["pinned"]) == ("Better plans", False)


@pytest.mark.parametrize("flag", ["pinned", "archived", "unread"])
def test_a_flag_is_the_members_own(owner, viewer, path, flag):
    assert viewer.succeed("PATCH", path, {flag: True})[flag] is True
    assert owner.get(path)[flag] is False


def test_an_empty_form_changes_nothing(owner, path):
    before = owner.succeed("PATCH", path, {"pinned": True})
    form = {"CONTENT_TYPE": "application/x-www-form-urlencoded"}

    assert Browser(headers=owner.headers).generic("PATCH", path, **form).json() == before


def test_the_current_branch_must_be_in_the_conversation(owner, conversation, path):
    here, elsewhere = owner.send("Here", conversation), owner.send("Elsewhere")

    assert owner.succeed("PATCH", path, {"current": here["parent"]})["current"] == here["parent"]
    assert error_of(owner.request("PATCH", path, {"current": elsewhere["id"]})) == (400, "bad_request")


def test_it_shows_activity_while_a_reply_is_unfinished_and_is_unread_after(owner, conversation, path):
    reply = owner.send("Hello?", conversation)
    assert owner.get(path).items() >= {"activity": "replying", "unread": False}.items()

    owner.stop(reply)

    assert owner.get(path).items() >= {"activity": None, "unread": True}.items()


def test_only_the_owner_can_delete_it(owner, editor, viewer, path):
    assert {error_of(client.request("DELETE", path)) for client in (editor, viewer)} == {(403, "forbidden")}
    assert owner.request("DELETE", path).status_code == 204
    assert error_of(editor.request("GET", path)) == (404, "not_found")


def test_deleting_takes_its_messages_and_logs_and_no_others(owner, editor, conversation, path):
    owner.stop(owner.send("Ended", conversation))
    editor.send("Unfinished", conversation)
    kept = owner.send("Elsewhere")

    owner.succeed("DELETE", path)

    assert owner.message(kept)["status"] == "queued"
    assert [model.objects.count() for model in (Message, StreamSession, FrameBatch)] == [2, 1, 0]


def test_a_chain_deeper_than_the_stack_can_be_deleted(owner, conversation, path):
    ids = [None, *(uuid.uuid4() for _ in range(1200))]
    Message.objects.bulk_create(
        Message(pk=ids[n], parent_id=ids[n - 1], position=n, conversation_id=conversation, author=owner.user)
        for n in range(1, len(ids))
    )

    owner.succeed("DELETE", path)

    run_jobs(remove_conversation)
    assert not Conversation.objects.exists()
