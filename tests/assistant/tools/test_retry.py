"""Retrying a failed reply does not repeat the calls that it made."""

import pytest

from assistant.actions import approvals
from tests.harness.client import Client, calls_of, error_of, text_of


def retry(client, reply):
    return client.request("POST", f"/api/messages/{reply['id']}/regenerate/", {})


@pytest.fixture
def failed(client, provider, notebook):
    reply = client.send("Book it.")
    (call := provider.next_call()).say("Booking. ")
    call.call_tools(notebook.call("write", "booked"), ("act", {"how": "cite"}))
    provider.next_call().refuse(401)
    assert client.ended(reply)["status"] == "failed"
    return reply


def test_it_goes_on_from_the_finished_steps_however_often_it_fails(client, provider, notebook, failed):
    again = retry(client, failed).json()["reply"]
    provider.next_call().refuse(401)
    last = retry(client, client.ended(again)).json()["reply"]
    (call := provider.next_call()).answer("Done.")

    message = client.ended(last)
    assert (call.messages, notebook.lines) == (provider.calls[1].messages, ["booked"])
    assert (text_of(message), calls_of(message)) == ("Booking. Done.", calls_of(client.message(failed)))
    assert [part["url"] for part in message["parts"] if "url" in part] == ["https://example.org/"]
    assert message["metadata"]["usage"] == {"inputTokens": 7, "outputTokens": 3}


@pytest.mark.parametrize("is_stopped", [True, False], ids=["stopped", "still running"])
def test_so_does_a_reply_that_hung_after_its_calls(client, provider, notebook, is_stopped):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("write", "booked"))
    provider.next_call()
    if is_stopped:
        client.stop(reply)
        client.ended(reply)

    retry(client, reply)

    assert (provider.next_call().results, notebook.lines) == (["Wrote booked"], ["booked"])


def test_regenerating_a_reply_that_is_complete_starts_afresh(client, provider, failed):
    again = retry(client, failed).json()["reply"]
    provider.next_call().answer("Done.")

    retry(client, client.ended(again))

    assert provider.next_call().messages == [("user", "Book it.")]


def test_nobody_else_can_repeat_the_calls_or_take_over_their_results(client, failed, bob):
    client.share(failed["conversation"], bob, "editor")

    assert error_of(retry(Client(bob), failed)) == (403, "forbidden")


def test_a_call_that_was_never_approved_can_be_asked_for_again(client, provider, notebook, settings):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("write", "made"), notebook.call("careful", "waited"))
    client.waiting(reply)
    settings.APPROVAL_HOURS = 0
    approvals.expire()

    retry(client, client.ended(reply))

    assert provider.next_call().results == ["Wrote made"]
