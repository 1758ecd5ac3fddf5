from uuid import UUID

import pytest

from accounts.models import User
from conversations.models import Conversation
from streams.bus.notices import AccessChanged
from tests.harness.client import error_of


@pytest.fixture
def path(conversation):
    return f"/api/conversations/{conversation}/members/"


@pytest.fixture
def hand_over(conversation):
    path = f"/api/conversations/{conversation}/owner/"
    return lambda client, username: client.request("POST", path, {"username": username})


def roles(client, path):
    return {member["username"]: member["role"] for member in client.listing(path)}


def test_members_see_each_other_and_an_outsider_sees_nothing(editor, viewer, outsider, path):
    assert roles(editor, path) == roles(viewer, path) == {"ada": "owner", "bob": "editor", "vera": "viewer"}
    assert error_of(outsider.request("GET", path)) == (404, "not_found")


def test_only_the_owner_can_share(owner, editor, viewer, outsider, path):
    body = {"username": "EVE", "role": "viewer"}
    statuses = [
        client.request("POST", path, body).status_code for client in (outsider, viewer, editor, owner)
    ]

    assert statuses == [404, 403, 403, 201]
    assert roles(outsider, path)["eve"] == "viewer"


def test_sharing_again_changes_the_role(owner, editor, conversation, path):
    owner.share(conversation, editor.user, "viewer")

    assert roles(owner, path) == {"ada": "owner", "bob": "viewer"}


def test_a_new_member_starts_on_the_owners_branch(owner, outsider, conversation):
    reply = owner.send("Before", conversation)

    owner.share(conversation, outsider.user, "editor")

    assert outsider.message({"id": outsider.send("After", conversation)["parent"]})["parent"] == reply["id"]


@pytest.mark.parametrize(
    ("username", "role"), [("nobody", "viewer"), ("gone", "viewer"), ("ada", "viewer"), ("bob", "owner")]
)
def test_a_share_that_makes_no_sense_is_refused(owner, bob, make_user, path, username, role):
    make_user("gone", is_active=False)

    assert error_of(owner.request("POST", path, {"username": username, "role": role})) == (400, "bad_request")
    assert roles(owner, path) == {"ada": "owner"}


def test_a_removed_member_loses_access_and_their_messages_stay(owner, editor, conversation, path):
    reply = editor.send("Mine", conversation)

    owner.succeed("DELETE", f"{path}{editor.user.pk}/")

    assert error_of(editor.request("GET", f"/api/messages/{reply['id']}/")) == (404, "not_found")
    assert len(owner.messages(conversation)) == 2


def test_a_member_can_remove_only_themselves(owner, editor, viewer, outsider, path):
    clients = (outsider, editor, viewer, owner)
    statuses = [client.request("DELETE", f"{path}{viewer.user.pk}/").status_code for client in clients]

    assert statuses == [404, 403, 204, 404]


def test_the_owner_cannot_leave_and_is_told_what_to_do(owner, path):
    refusal = owner.request("DELETE", f"{path}{owner.user.pk}/")

    assert error_of(refusal) == (400, "bad_request")
    assert refusal.json()["error"]["message"] == (
        "The owner cannot leave a conversation: hand it over first, or delete it."
    )


def test_removing_someone_who_is_no_member_says_so(owner, eve, path):
    refusal = owner.request("DELETE", f"{path}{eve.pk}/")

    assert (refusal.status_code, refusal.json()["error"]["message"]) == (404, "There is no such member.")


def test_a_removal_is_told_to_both_sides_and_open_streams_are_checked(
    owner, editor, conversation, path, notices, events
):
    owner.succeed("DELETE", f"{path}{editor.user.pk}/")

    assert events() == {
        (editor.user, "conversation.removed", UUID(conversation)),
        (owner.user, "conversation.changed", UUID(conversation)),
    }
    assert AccessChanged() in notices


def test_a_removal_ends_only_that_members_replies_in_that_conversation(owner, editor, conversation, path):
    here, elsewhere, owners = (
        editor.send("Here?", conversation),
        editor.send(),
        owner.send("Hm?", conversation),
    )

    owner.succeed("DELETE", f"{path}{editor.user.pk}/")

    seen = [owner.message(here), editor.message(elsewhere), owner.message(owners)]
    assert [message["status"] for message in seen] == ["canceled", "queued", "queued"]


@pytest.mark.parametrize(("active", "status"), [(False, "canceled"), (True, "queued")])
def test_saving_an_account_in_the_admin_ends_its_replies_only_if_it_is_deactivated(
    owner, editor, conversation, client, root, active, status
):
    replies = [member.send("Why?", conversation) for member in (editor, owner)]
    client.force_login(root)
    fields = {"username": "bob", "date_joined_0": "2026-01-01", "date_joined_1": "00:00", "is_active": active}
    fields |= {
        f"{inline}-{count}_FORMS": 0 for inline in ("budget", "tokens") for count in ("TOTAL", "INITIAL")
    }

    assert client.post(f"/admin/accounts/user/{editor.user.pk}/change/", fields).status_code == 302

    assert [owner.message(reply)["status"] for reply in replies] == [status, "queued"]


def test_only_the_owner_can_hand_over_and_stays_as_an_editor(
    owner, editor, viewer, outsider, path, hand_over
):
    statuses = [hand_over(client, "VERA").status_code for client in (outsider, viewer, editor, owner, owner)]

    assert statuses == [404, 403, 403, 200, 403]
    assert roles(owner, path) == {"ada": "editor", "bob": "editor", "vera": "owner"}


def test_a_former_owner_can_leave(owner, editor, path, hand_over):
    hand_over(owner, "bob")

    owner.succeed("DELETE", f"{path}{owner.user.pk}/")

    assert roles(editor, path) == {"bob": "owner"}


@pytest.mark.parametrize("heir", ["ada", "bob", "eve", "nobody", "a\x00", "", None, 7])
def test_only_another_member_with_an_active_account_can_take_over(owner, editor, eve, path, hand_over, heir):
    User.objects.filter(username="bob").update(is_active=False)

    assert error_of(hand_over(owner, heir)) == (400, "bad_request")
    assert roles(owner, path) == {"ada": "owner", "bob": "editor"}


def test_a_conversation_remembers_that_it_was_shared(owner, bob, conversation, path):
    assert not Conversation.objects.get().ever_shared

    owner.share(conversation, bob, "viewer")
    owner.succeed("DELETE", f"{path}{bob.pk}/")

    assert Conversation.objects.get().ever_shared


def test_a_full_conversation_takes_no_more_but_roles_still_change(owner, editor, eve, path, monkeypatch):
    monkeypatch.setattr("conversations.actions.MEMBERS", 2)

    for name, status in (("eve", 400), ("bob", 201)):
        assert owner.request("POST", path, {"username": name, "role": "viewer"}).status_code == status
