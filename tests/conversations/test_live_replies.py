def live(client):
    return [reply["id"] for reply in client.listing("/api/streams/")]


def test_each_caller_gets_the_replies_that_they_may_watch(owner, editor, viewer, outsider, conversation):
    shared, private = editor.send("Ours", conversation), owner.send("Mine")

    assert live(owner) == [private["id"], shared["id"]]
    assert live(editor) == live(viewer) == [shared["id"]]
    assert live(outsider) == []


def test_a_reply_that_has_ended_is_not_listed(owner):
    owner.stop(owner.send())

    assert live(owner) == []
