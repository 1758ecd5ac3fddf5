from tests.harness.client import Client, text_of


def test_a_send_shows_at_once_on_every_members_sockets_and_no_others(site, owner, viewer, eve, conversation):
    server = site.serve("--no-worker")
    asker, watcher, outsider = (Client(user, server) for user in (owner.user, viewer.user, eve))
    with asker.socket() as other_device, watcher.socket() as watching, outsider.socket() as outside:
        for socket in (other_device, watching, outside):
            socket.settle()

        reply = asker.send("Hello?", conversation)

        for socket in (other_device, watching):
            created = [socket.until(event="message.created", conversation=conversation) for _ in range(2)]
            assert [event["message"] for event in created] == asker.messages(conversation)
            assert (text_of(created[0]["message"]), created[1]["message"]) == ("Hello?", reply)
        outside.send(type="ping")
        assert outside.receive() == {"type": "pong"}


def test_an_event_leaves_out_large_parts_and_tells_of_a_deletion(site, ada):
    client = Client(ada, site.serve("--no-worker"))
    with client.socket() as socket:
        socket.settle()

        conversation = client.send("x" * 2**20)["conversation"]
        assert socket.until(event="message.created")["message"]["parts"] is None

        client.succeed("DELETE", f"/api/conversations/{conversation}/")
        assert socket.until(event="conversation.removed")["conversation"] == conversation
