"""One log, the same for every reader, whenever and however they join."""

from tests.harness.client import Client, read_frames, said, text_of


def test_readers_that_join_at_every_cursor_get_the_same_frames_on_both_transports(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    live = []
    with client.socket() as first:
        first.join(reply)
        for count in range(1, 6):
            call.say("word ")
            cursor = len(first.until_said(reply, "word " * count))
            live.append((cursor, client.open_events(reply, cursor)))
        call.finish()
        assert first.until_end(reply) == "complete"
        log = first.frames[reply["id"]]

    for cursor, response in live:
        assert read_frames(response, cursor) == log[cursor:]
    with client.socket() as late:
        for cursor in range(len(log) + 1):
            late.join(reply, cursor)
            assert late.until_end(reply) == "complete"
            assert late.frames[reply["id"]] == client.frames(reply, cursor) == log[cursor:]


def test_last_event_id_wins_over_the_cursor(server, provider, ada):
    client = Client(ada, server)
    reply = client.send()
    provider.next_call().answer("Hi")

    log = client.frames(reply)

    assert read_frames(client.open_events(reply, 1, **{"Last-Event-ID": "2"}), 3) == log[3:]


def test_a_reply_goes_on_when_its_viewers_leave(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket, client.open_events(reply):
        socket.join(reply)
        call.say("Half")
        socket.until_said(reply, "Half")

    call.answer(" and whole")

    message = client.ended(reply)
    assert (message["status"], text_of(message), len(provider.calls)) == ("complete", "Half and whole", 1)


def test_one_socket_reads_many_replies_and_can_leave_one(server, provider, ada):
    client = Client(ada, server)
    (kept, to_kept), (left, to_left) = [(client.send(), provider.next_call()) for _ in range(2)]
    with client.socket() as socket:
        socket.join(kept)
        socket.join(left)
        to_left.say("seen")
        socket.until_said(left, "seen")
        socket.send(type="leave", stream=left["id"])
        socket.settle()

        to_left.answer(" unseen")
        client.ended(left)
        to_kept.answer("all of it")

        assert socket.until_end(kept) == "complete"
        assert [said(socket.frames[each["id"]]) for each in (kept, left)] == ["all of it", "seen"]


def test_a_second_join_replaces_the_first(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket:
        socket.join(reply)
        call.say("one ")
        socket.until_said(reply, "one ")

        socket.join(reply)
        socket.until_said(reply, "one ")
        call.answer("two")

        socket.until_end(reply)
        assert socket.frames[reply["id"]] == client.frames(reply)


def test_the_message_is_stored_by_the_time_its_end_is_announced(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket:
        socket.join(reply)
        call.answer("Done")
        socket.until_end(reply)

    stored = ada.messages.get(pk=reply["id"])
    assert (stored.session.status, stored.parts[-1]["text"]) == ("complete", "Done")


def test_a_huge_delta_reaches_a_socket_in_messages_under_its_limit(server, provider, ada):
    client = Client(ada, server)
    reply, text = client.send(), "\x01é" * 500_000
    with client.socket() as socket:
        socket.join(reply)
        provider.next_call().answer(text)

        assert socket.until_end(reply) == "complete"
        assert said(socket.frames[reply["id"]]) == text
