"""Each call reserves 60 cents, and costs 3."""

import pytest

from assistant.models import BILLION, Budget, Reservation
from tests.assistant.chat_models import add_model

CENT = BILLION // 100
TASK = ("task", {"title": "Look", "prompt": "Look"})


@pytest.fixture
def send(client, provider, ada):
    def send(dollars):
        Budget.objects.create(user=ada, monthly=dollars)
        return client.send(model="house:big")

    add_model(url=provider.url, calls_tools=True, output_price=10_000, max_output_tokens=60)
    return send


def reserved():
    return sorted(amount // CENT for amount in Reservation.objects.values_list("amount", flat=True))


def test_a_later_step_needs_its_share_too(send, client, provider):
    reply = send("0.62")
    provider.next_call().call_tools(("calculator", {"expression": "1 + 1"}))

    assert (client.ended(reply)["error"]["code"], len(provider.calls), reserved()) == ("over_budget", 1, [])


def test_a_reply_that_waits_for_approval_holds_nothing(send, client, provider, notebook):
    reply = send("0.70")
    provider.next_call().call_tools(notebook.call("careful"))
    client.waiting(reply)
    assert reserved() == []

    other = client.send(model="house:big")
    provider.next_call().answer("Meanwhile.")

    assert client.ended(other)["status"] == "complete"


def test_a_sub_agent_waits_for_a_share_that_the_others_hold(send, client, provider):
    reply = send("1.30")
    provider.next_call().call_tools(TASK, TASK, TASK)
    started = [provider.next_call(), provider.next_call()]
    assert reserved() == [60, 60]

    for call in started:
        call.answer("Found.")
    provider.next_call().answer("Found.")
    (last := provider.next_call()).answer("Done.")

    assert (last.results, client.ended(reply)["status"], reserved()) == (["Found."] * 3, "complete", [])
