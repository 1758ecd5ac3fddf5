import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from assistant.actions import approvals
from assistant.actions.activation import deactivate
from streams.models import StreamSession
from tests.harness.client import Client, calls_of, error_of, text_of


@pytest.fixture
def asking(client, provider, notebook):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("careful"))
    return reply, *client.waiting(reply)


def test_it_waits_with_no_worker_once_the_other_calls_have_settled(client, provider, notebook):
    reply = client.send()
    provider.next_call().call_tools(
        notebook.call("careful", "yes"), notebook.call("write", "free"), notebook.call("careful", "no")
    )
    yes, no = client.waiting(reply)

    assert (notebook.lines, StreamSession.objects.get().lease_expires_at) == (["free"], None)
    assert calls_of(client.message(reply))[0]["input"]["line"] == "yes"
    assert client.get(f"/api/conversations/{reply['conversation']}/")["activity"] == "waiting"

    assert client.approve(reply, yes).status_code == 202
    assert (client.waiting(reply), notebook.lines) == ([no], ["free"])
    client.approve(reply, no, False, reason="Too risky.")
    (last := provider.next_call()).answer("Done.")

    assert last.results == [
        "Wrote yes",
        "Wrote free",
        "The user did not allow this call, so it was not made. Too risky.",
    ]
    assert [call["state"] for call in calls_of(client.ended(reply))] == [
        "output-available",
        "output-available",
        "output-denied",
    ]
    assert notebook.lines == ["free", "yes"]
    assert (client.approve(reply, yes).status_code, client.approve(reply, no).status_code) == (202, 409)


def test_of_answers_that_race_one_counts(client, provider, notebook, asking, ada):
    def answer(device, approved):
        try:
            return approved, device.approve(*asking, approved).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        answers = set(pool.map(answer, [Client(ada) for _ in range(6)], [True, False] * 3))
    provider.next_call().answer("Done.")
    client.ended(asking[0])

    assert (answers, notebook.lines) in (
        ({(True, 202), (False, 409)}, ["once"]),
        ({(True, 409), (False, 202)}, []),
    )


def test_only_whoever_asked_can_answer_and_others_queue_behind(client, provider, notebook, bob, eve):
    conversation, guest = client.conversation(), Client(bob)
    client.share(conversation, bob, "editor")
    reply = guest.send("Write it.", conversation)
    provider.next_call().call_tools(notebook.call("careful"))
    (approval,) = guest.waiting(reply)

    behind = client.send("And me?", conversation)

    assert error_of(client.approve(reply, approval)) == (403, "forbidden")
    assert error_of(Client(eve).approve(reply, approval)) == (404, "not_found")
    assert error_of(guest.approve(reply, "made-up")) == (404, "not_found")
    assert error_of(guest.approve(reply, approval, "yes")) == (400, "bad_request")
    assert (client.message(reply)["status"], client.message(behind)["status"]) == ("waiting", "queued")
    guest.approve(reply, approval)
    provider.next_call().answer("Written.")
    provider.next_call().answer("You too.")
    assert text_of(client.ended(behind)) == "You too."


def stop(client, reply):
    client.stop(reply)


def let_it_expire(client, reply):
    approvals.expire()
    assert client.message(reply)["status"] == "waiting"
    StreamSession.objects.update(paused_at=timezone.now() - timedelta(hours=25))
    approvals.expire()


def move_on(client, reply):
    client.send("Never mind.", reply["conversation"])


@pytest.mark.parametrize(
    ("resolve", "status"), [(stop, "canceled"), (let_it_expire, "failed"), (move_on, "canceled")]
)
def test_a_request_that_is_not_answered_is_denied(client, provider, notebook, asking, resolve, status):
    reply, approval = asking

    resolve(client, reply)

    (call,) = calls_of(message := client.message(reply))
    assert (message["status"], call["state"], call["approval"]["approved"]) == (
        status,
        "output-denied",
        False,
    )
    assert (error_of(client.approve(reply, approval)), notebook.lines) == ((409, "already_answered"), [])
    client.send("Next.", reply["conversation"])
    assert provider.next_call().results[0].startswith("The user did not allow")


def test_a_stop_says_that_an_approved_call_was_not_made(client, provider, notebook):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("careful"), notebook.call("careful"))
    client.approve(reply, client.waiting(reply)[0])

    client.stop(reply)

    approved, pending = calls_of(client.ended(reply))
    assert ("was not made" in approved["errorText"], pending["state"], notebook.lines) == (
        True,
        "output-denied",
        [],
    )


@pytest.mark.parametrize("change", ["removed", "made a viewer", "deactivated"])
def test_the_replies_of_someone_who_may_no_longer_write_end_and_hold_up_nobody(
    client, provider, notebook, bob, change
):
    client.share(conversation := client.conversation(), bob, "editor")
    first, call = Client(bob).send("Write it.", conversation), provider.next_call()
    queued, others = (each.send("And then?", conversation) for each in (Client(bob), client))
    call.call_tools(notebook.call("careful"))
    client.waiting(first)

    if change == "removed":
        client.succeed("DELETE", f"/api/conversations/{conversation}/members/{bob.pk}/")
    elif change == "made a viewer":
        client.share(conversation, bob, "viewer")
    else:
        deactivate(bob)

    provider.next_call().answer("Then nothing.")
    statuses = [client.ended(reply)["status"] for reply in (first, queued, others)]
    assert (statuses, notebook.lines) == (["canceled", "canceled", "complete"], [])


def test_regenerating_an_earlier_reply_ends_the_askers_own_that_waits(client, provider, notebook):
    first = client.send()
    provider.next_call().answer("One.")
    second = client.send("Write it.", first["conversation"])
    provider.next_call().call_tools(notebook.call("careful"))
    client.waiting(second)

    again = client.succeed("POST", f"/api/messages/{first['id']}/regenerate/")["reply"]

    provider.next_call().answer("One again.")
    assert [client.ended(reply)["status"] for reply in (second, again)] == ["canceled", "complete"]


def test_a_request_spells_out_a_number_that_a_browser_would_round(client, provider):
    reply = client.send()
    provider.next_call().call_tools(("pay", {"accounts": [2**53 + 1]}), ("pay", {"accounts": [2**53 - 1]}))
    client.waiting(reply)

    long, short = (call["approval"] for call in calls_of(client.message(reply)))

    assert json.loads(long["descriptor"]["inputText"]) == {"accounts": [9007199254740993]}
    assert "descriptor" not in short
