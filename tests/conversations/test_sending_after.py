import uuid

from tests.harness.client import error_of


def parent_of_question(client, reply):
    return client.message({"id": reply["parent"]})["parent"]


def test_a_message_goes_below_what_its_writer_saw_wherever_they_are_now(owner, conversation):
    seen = owner.send("First", conversation)
    owner.send("Edited on another device", conversation, parent=None)

    reply = owner.send("Written offline", conversation, after=seen["id"])

    assert parent_of_question(owner, reply) == seen["id"]


def test_two_members_who_write_at_once_stay_on_one_branch(owner, editor, conversation):
    seen = owner.send("First", conversation)

    theirs = editor.send("At once", conversation, after=seen["id"])
    mine = owner.send("Me too", conversation, after=seen["id"])

    assert [parent_of_question(owner, reply) for reply in (theirs, mine)] == [seen["id"], theirs["id"]]


def test_a_place_that_is_gone_or_given_twice_is_refused(owner, conversation):
    seen = owner.send("First", conversation)["id"]
    elsewhere = owner.send("Elsewhere")["id"]

    for place in ({"after": str(uuid.uuid4())}, {"after": elsewhere}, {"after": seen, "parent": None}):
        refused = owner.request("POST", f"/api/conversations/{conversation}/messages/", {"text": "x"} | place)
        assert error_of(refused) == (400, "bad_request")
