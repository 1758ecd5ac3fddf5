"""However replies end, each call to a provider is in the ledger once."""

import random

import pytest
from django.db.models import Sum

from assistant.models import Defaults, Reservation, Usage
from conversations.models import Message
from streams.models import StreamSession
from tests.assistant.chat_models import add_model
from tests.harness.client import Client
from tests.harness.provider import event
from tests.harness.waiting import eventually

REPLIES = 24


@pytest.mark.everything
def test_the_ledger_equals_the_sum_of_the_replies_after_random_stops_and_kills(site, provider, ada):
    chance = random.Random(6)
    site.env["STEADYCHAT_MAX_REPLIES_PER_USER"] = str(REPLIES)
    Defaults.objects.create(pk=1, monthly_budget=1000)
    add_model(url=provider.url, input_price=2, output_price=5)
    client, worker = Client(ada, site.serve("--no-worker")), site.worker()
    replies = {text: client.send(text, model="house:big") for text in map(str, range(REPLIES))}
    eventually(lambda: Reservation.objects.count() == REPLIES)
    counted = []

    def act_on(call):
        if call.messages[0][1] == "0":  # so that one fails, in whatever order the calls come
            call.refuse(401)
            return
        fate = chance.choice(["finish", "finish", "uncounted", "stop", "drop", "refuse", "linger"])
        if fate == "refuse":
            call.refuse(chance.choice([401, 503]))
            return
        if chance.random() < 0.5:
            call.write(event({"usage": {"prompt_tokens": 11, "completion_tokens": 0}}))
        call.say(f"Words {chance.random()} ")
        match fate:
            case "finish":
                counted.append((1000 + len(counted), 9))
                call.finish(tokens=counted[-1])
            case "uncounted":
                call.finish(tokens=None)
            case "stop":
                client.stop(replies[call.messages[0][1]])
            case "drop":
                call.drop()
            case "linger":
                lingering.append(call)

    def step():
        while not provider.unseen.empty():
            act_on(provider.next_call())
        return not StreamSession.objects.unfinished().exists()

    for end_worker in ("kill", "terminate", "kill"):
        lingering = []
        eventually(lambda: step() or lingering)  # noqa: B023
        getattr(worker, end_worker)()
        worker = site.worker()
    eventually(lambda: step() or (lingering and lingering.pop().drop()), 90)

    shown = [message.metadata["usage"] for message in Message.objects.filter(role="assistant")]
    ledger = Usage.objects.aggregate(input=Sum("input_tokens"), output=Sum("output_tokens"), cost=Sum("cost"))
    assert (ledger["input"], ledger["output"]) == tuple(
        sum(each[key] for each in shown) for key in ("inputTokens", "outputTokens")
    )
    assert ledger["cost"] == 2000 * ledger["input"] + 5000 * ledger["output"]
    assert (Reservation.objects.count(), Usage.objects.filter(cost=None).count()) == (0, 0)
    exact = list(Usage.objects.filter(input_tokens__gte=1000).values_list("input_tokens", "output_tokens"))
    assert len(set(exact)) == len(exact) > 0
    assert set(exact) <= set(counted)
    assert (
        Usage.objects.count() >= len(provider.calls) > REPLIES
    )  # a worker may die between a row and its call
    assert {"complete", "canceled", "failed"} <= set(StreamSession.objects.values_list("status", flat=True))
