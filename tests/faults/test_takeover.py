"""Whatever happens to its worker, a reply goes on in the same log."""

import pytest

from streams.models import StreamSession
from tests.harness.client import Client, text_of
from tests.harness.freezing import freeze_between_writes
from tests.harness.waiting import eventually

MODEL_SECONDS = 240  # each server loads the model first


def test_a_restarted_server_continues_a_reply_from_the_last_frame_shown(site, server, provider, ada):
    client = Client(ada, server)
    reply = client.send("Tell me.")
    with client.socket() as socket:
        socket.join(reply)
        provider.next_call().say("The quick brown")
        seen = socket.until_said(reply, "The quick brown")

    server.kill()
    client.server = site.serve()
    (call := provider.next_call()).answer("quick brown fox.")

    message = client.ended(reply)
    assert call.messages[:2] == [("user", "Tell me."), ("assistant", "The quick brown")]
    assert (message["status"], message["metadata"]["continued"]) == ("complete", 1)
    assert [part.get("text") for part in message["parts"]] == [None, "The quick brown fox."]
    assert client.frames(reply)[: len(seen)] == seen


def test_a_frozen_worker_adds_no_frames_after_takeover(site, provider, ada):
    client, frozen = Client(ada, site.serve("--no-worker")), site.worker()
    reply, stale = client.send(), provider.next_call()
    site.worker()
    with client.socket() as socket:
        socket.join(reply)
        stale.say("Before, ")
        socket.until_said(reply, "Before, ")

        freeze_between_writes(frozen.popen)
        successor = provider.next_call()
        stale.say("stale ")
        frozen.thaw()
        eventually(stale.was_hung_up_on)
        successor.answer("after.")

        assert socket.until_end(reply) == "complete"
        assert socket.frames[reply["id"]] == client.frames(reply)
    assert text_of(client.message(reply)) == "Before, after."


def test_deploys_hand_over_without_waiting_for_the_lease_and_never_count(site, provider, ada):
    site.env["STEADYCHAT_LEASE_SECONDS"] = "3600"
    client, text = Client(ada, site.serve("--no-worker")), ""
    reply = client.send()
    for word in ("one ", "two ", "three ", "four "):
        worker = site.worker()
        provider.next_call().say(word)
        client.until_text(reply, text := text + word)
        assert worker.terminate() == 0

    site.worker()
    provider.next_call().answer("five")

    message = client.ended(reply)
    assert (message["status"], text_of(message)) == ("complete", "one two three four five")
    assert StreamSession.objects.get().lost_leases == 0


def test_a_reply_that_keeps_killing_workers_fails_after_three_attempts_with_its_text(site, provider, ada):
    client, text = Client(ada, site.serve("--no-worker")), ""
    reply = client.send()
    for word in ("one ", "two ", "three "):
        worker = site.worker()
        provider.next_call().say(word)
        client.until_text(reply, text := text + word)
        worker.kill()

    site.worker()

    message = client.ended(reply)
    assert (message["error"]["code"], text_of(message), len(provider.calls)) == ("worker_lost", text, 3)


@pytest.mark.sqlite
@pytest.mark.everything
def test_the_embedded_model_continues_its_own_text_after_a_crash(site, ada):
    site.env["STEADYCHAT_MODEL"] = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    client = Client(ada, server := site.serve())
    reply = client.send("Write a long story about a lighthouse keeper.")
    eventually(lambda: len(text_of(client.message(reply))) > 20, MODEL_SECONDS)

    server.kill()
    client.server = site.serve()
    before = text_of(client.message(reply))

    eventually(lambda: len(text_of(client.message(reply))) > len(before) + 20, MODEL_SECONDS)
    message = client.message(reply)
    assert text_of(message).startswith(before)
    assert message["metadata"]["continued"] == 1
