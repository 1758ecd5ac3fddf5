import uuid

from conversations import tree
from conversations.models import Conversation
from tests.harness.client import error_of


def regenerate(client, reply, **fields):
    return client.request("POST", f"/api/messages/{reply['id']}/regenerate/", fields)


def test_the_new_reply_is_a_sibling_and_the_old_one_stays(owner, conversation):
    owner.stop(old := owner.send("Hello?", conversation))
    before = owner.messages(conversation)

    response = regenerate(owner, old)

    new = response.json()["reply"]
    assert (response.status_code, new["parent"], new["status"]) == (201, old["parent"], "queued")
    assert owner.messages(conversation) == [*before, new]
    assert owner.get(f"/api/conversations/{conversation}/")["current"] == new["id"]


def test_an_editor_can_regenerate_in_their_own_name_and_others_cannot(
    owner, editor, viewer, outsider, conversation
):
    owner.stop(old := owner.send("Hello?", conversation))

    assert [regenerate(client, old).status_code for client in (viewer, outsider)] == [403, 404]
    assert regenerate(editor, old).json()["reply"]["author"]["username"] == "bob"


def test_an_unfinished_reply_is_stopped_but_only_by_someone_who_may_stop_it(owner, editor, conversation):
    old = owner.send("Hello?", conversation)

    assert (regenerate(editor, old).status_code, owner.message(old)["status"]) == (403, "queued")
    assert (regenerate(owner, old).status_code, owner.message(old)["status"]) == (201, "canceled")


def test_a_refused_regeneration_does_not_stop_the_old_reply(owner):
    old = owner.send()

    assert error_of(regenerate(owner, old, model="openai:another")) == (400, "unknown_model")
    assert owner.message(old)["status"] == "queued"


def test_a_users_message_cannot_be_regenerated(owner):
    assert error_of(regenerate(owner, {"id": owner.send()["parent"]})) == (400, "bad_request")


def test_nor_can_a_reply_whose_question_was_erased(owner, conversation):
    owner.send("First?", conversation)
    orphan = owner.send("Second?", conversation)
    tree.remove(Conversation.objects.get(), [uuid.UUID(orphan["parent"])])

    assert error_of(regenerate(owner, orphan)) == (400, "bad_request")


def test_the_askers_replies_further_down_are_stopped_and_no_others(owner, editor, conversation):
    first, second = owner.send("First?", conversation), owner.send("Second?", conversation)
    third, his = owner.send("Third?", conversation), editor.send("Mine?", conversation)
    aside = owner.send("Elsewhere?", conversation, parent=first["id"])
    owner.stop(second)

    regenerate(owner, second)

    statuses = [owner.message(reply)["status"] for reply in (first, third, his, aside)]
    assert statuses == ["queued", "canceled", "queued", "queued"]


def test_an_edit_stops_them_too_if_it_says_what_it_replaces(owner, conversation):
    old = owner.send("First?", conversation)

    owner.send("Beside?", conversation, parent=None)
    assert owner.message(old)["status"] == "queued"

    owner.send("Instead?", conversation, parent=None, replaces=old["parent"])
    assert owner.message(old)["status"] == "canceled"
