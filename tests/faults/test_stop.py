"""Stop and the stall limit."""

import socket
import time

import psutil
import pytest

from tests.harness.client import Client, text_of
from tests.harness.provider import chunk, event
from tests.harness.waiting import eventually


def test_stop_hangs_up_on_a_silent_provider_and_keeps_text_and_reasoning(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    call.think("Hm.")
    call.say("Half")
    client.until_text(reply, "Half")

    client.stop(reply)

    eventually(call.was_hung_up_on)
    message = client.ended(reply)
    assert (message["status"], text_of(message, "reasoning"), text_of(message)) == ("canceled", "Hm.", "Half")
    assert client.frames(reply)[-1] == {"type": "abort"}


def test_stop_hangs_up_before_the_headers(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()

    client.stop(reply)

    eventually(call.was_hung_up_on)
    assert client.ended(reply)["status"] == "canceled"


def test_stop_gives_up_a_connection_that_is_still_being_made(site, ada):
    # With its backlog full, the listener leaves further connections unanswered.
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as full,
        socket.create_connection(full.getsockname()),
    ):
        site.env["OPENAI_BASE_URL"] = f"http://127.0.0.1:{full.getsockname()[1]}/v1"
        client = Client(ada, server := site.serve())
        reply = client.send()

        def is_connecting():
            return any(
                each.status == "SYN_SENT" for each in psutil.Process(server.popen.pid).net_connections()
            )

        eventually(is_connecting)

        client.stop(reply)

        assert client.ended(reply)["status"] == "canceled"
        assert not is_connecting()


def test_a_reply_is_sent_run_and_stopped_on_three_processes(site, provider, ada):
    sender, watcher = (Client(ada, site.serve("--no-worker")) for _ in range(2))
    site.worker()
    reply, call = sender.send(), provider.next_call()
    with watcher.socket() as socket:
        socket.join(reply)
        call.say("Half")
        socket.until_said(reply, "Half")

        watcher.stop(reply)

        assert socket.until_end(reply) == "canceled"
    eventually(call.was_hung_up_on)


def test_a_stop_for_a_dead_worker_is_carried_out_with_no_worker_at_all(site, provider, ada):
    client, worker = Client(ada, site.serve("--no-worker")), site.worker()
    reply = client.send()
    provider.next_call().say("Half")
    client.until_text(reply, "Half")
    worker.kill()

    client.stop(reply)

    message = client.ended(reply)
    assert (message["status"], text_of(message)) == ("canceled", "Half")


def test_regenerating_a_live_reply_stops_and_fences_it(server, provider, ada):
    client = Client(ada, server)
    old, old_call = client.send(), provider.next_call()
    old_call.say("Old")
    client.until_text(old, "Old")

    new = client.succeed("POST", f"/api/messages/{old['id']}/regenerate/")["reply"]
    old_call.say(" and stale")
    provider.next_call().answer("New")

    eventually(old_call.was_hung_up_on)
    messages = [client.ended(reply) for reply in (old, new)]
    assert [(each["status"], text_of(each)) for each in messages] == [
        ("canceled", "Old"),
        ("complete", "New"),
    ]


KEEP_ALIVES = (
    b": ping\n\n" + chunk(content="") + event({"usage": {"prompt_tokens": 1, "completion_tokens": 1}})
)


@pytest.mark.parametrize("said", ["So far", ""], ids=["keep-alives", "no headers"])
def test_a_stalled_provider_fails_the_reply_and_is_hung_up_on(site, provider, ada, said):
    site.env["STEADYCHAT_STALL_SECONDS"] = "1"
    client = Client(ada, site.serve())
    reply, call = client.send(), provider.next_call()
    if said:
        call.say(said)

    eventually(lambda: (said and call.write(KEEP_ALIVES)) or call.was_hung_up_on())

    message = client.ended(reply)
    assert (message["error"]["code"], text_of(message)) == ("stalled", said)


def test_real_events_keep_a_reply_alive_past_the_stall_limit(site, provider, ada):
    site.env["STEADYCHAT_STALL_SECONDS"] = "2"
    client = Client(ada, site.serve())
    reply, call = client.send(), provider.next_call()
    past_the_limit = time.monotonic() + 3

    eventually(lambda: call.think(".") or time.monotonic() > past_the_limit)
    call.answer("Done")

    assert client.ended(reply)["status"] == "complete"
