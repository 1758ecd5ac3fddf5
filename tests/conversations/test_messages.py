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


def test_the_list_can_start_at_a_message_with_or_without_the_forks_from_there(owner, conversation):
    first = owner.send("First", conversation)
    second = owner.send("Second", conversation)
    again = owner.succeed("POST", f"/api/messages/{first['id']}/regenerate/", {})["reply"]
    path = f"/api/conversations/{conversation}/messages/?start={first['id']}"

    plain, with_forks = ([one["id"] for one in owner.listing(path + more)] for more in ("", "&forks=true"))

    assert plain == [first["id"], first["parent"]]
    assert with_forks == [again["id"], second["parent"], *plain]


def test_the_list_cannot_start_at_what_is_not_a_message_of_the_conversation(owner, conversation):
    for start in ("nonsense", uuid.uuid4(), owner.send("Elsewhere")["id"]):
        refused = owner.request("GET", f"/api/conversations/{conversation}/messages/?start={start}")
        assert error_of(refused) == (400, "bad_request")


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
