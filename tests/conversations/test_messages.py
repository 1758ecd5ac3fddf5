import uuid

import pytest

from tests.harness.client import error_of, text_of


def test_members_read_the_same_messages_and_an_outsider_none(owner, editor, viewer, outsider, conversation):
    editor.send("Hello?", conversation)
    path = f"/api/conversations/{conversation}/messages/"

    assert owner.listing(path) == editor.listing(path) == viewer.listing(path)
    assert [message["author"]["username"] for message in owner.listing(path)] == ["bob", "bob"]
    assert error_of(outsider.request("GET", path)) == (404, "not_found")


def test_the_list_has_every_branch_with_each_message_before_its_parent(owner, conversation):
    replies = [{"id": None}]
    for number in range(27):
        replies.append(owner.send(str(number), conversation, parent=replies[number // 2]["id"]))
        owner.stop(replies[-1])

    seen = [None]
    for message in owner.messages(conversation):
        assert message["parent"] in seen
        seen.append(message["id"])
    assert len(set(seen)) == len(seen) == 1 + 54


def test_a_users_message_is_complete_while_its_reply_waits(owner, viewer, conversation):
    reply = viewer.message(owner.send("Hello?", conversation))
    message = viewer.message({"id": reply["parent"]})

    assert (message["role"], message["status"], text_of(message)) == ("user", "complete", "Hello?")
    assert (reply["role"], reply["status"], reply["parts"]) == ("assistant", "queued", [])
    assert (message["error"], reply["error"], reply["conversation"]) == (None, None, conversation)


@pytest.mark.parametrize(
    ("method", "action"), [("GET", ""), ("GET", "stream/"), ("POST", "stop/"), ("POST", "regenerate/")]
)
def test_for_an_outsider_a_message_does_not_exist(owner, outsider, method, action):
    ids = owner.send()["id"], uuid.uuid4()
    real, invented = (outsider.request(method, f"/api/messages/{each}/{action}") for each in ids)

    assert error_of(real) == (404, "not_found")
    assert real.content == invented.content
