def stop(client, reply):
    return client.request("POST", f"/api/messages/{reply['id']}/stop/").status_code


def test_whoever_asked_can_stop_and_stop_again(editor, conversation):
    reply = editor.send("Hello?", conversation)

    assert stop(editor, reply) == 202
    stopped = editor.message(reply)
    assert (stopped["status"], stopped["error"]) == ("canceled", None)
    assert stop(editor, reply) == 202
    assert editor.message(reply) == stopped


def test_the_owner_can_stop_anyones_reply(owner, editor, conversation):
    reply = editor.send("Hello?", conversation)

    assert (stop(owner, reply), editor.message(reply)["status"]) == (202, "canceled")


def test_nobody_else_can(owner, editor, viewer, outsider, conversation):
    reply = owner.send("Hello?", conversation)

    assert [stop(client, reply) for client in (editor, viewer, outsider)] == [403, 403, 404]
    assert owner.message(reply)["status"] == "queued"


def test_stopping_the_question_leaves_it_and_its_reply_alone(owner):
    reply = owner.send()

    assert stop(owner, {"id": reply["parent"]}) == 202
    assert [message["status"] for message in owner.messages(reply["conversation"])] == ["complete", "queued"]
