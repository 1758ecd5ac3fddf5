import pytest

from tests.harness.client import error_of


@pytest.fixture
def path(conversation):
    return f"/api/conversations/{conversation}/members/"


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


def test_the_owner_cannot_leave(owner, path):
    assert error_of(owner.request("DELETE", f"{path}{owner.user.pk}/")) == (400, "bad_request")
