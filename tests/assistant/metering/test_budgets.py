from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from assistant.metering import budgets
from assistant.models import BILLION, Budget, Defaults, Usage
from conversations.models import Message
from tests.assistant.chat_models import add_model
from tests.harness.client import Client, error_of, text_of
from tests.harness.waiting import eventually

CENT = BILLION // 100


@pytest.fixture
def priced(db, provider):
    """A token costs a tenth of a cent going in and a cent coming out, and everyone has one dollar."""
    Defaults.objects.create(pk=1, monthly_budget=1)
    return add_model(url=provider.url, input_price=1000, output_price=10_000, max_output_tokens=60)


def try_to_send(client, model="house:big", text="Why?"):
    path = f"/api/conversations/{client.conversation()}/messages/"
    return client.request("POST", path, {"text": text, "model": model})


def spend(user, cost, **fields):
    return Usage.objects.create(user=user, input_tokens=1, cost=cost, **fields)


def test_a_call_reserves_and_is_settled_once_at_the_prices_of_the_call(priced, server, provider, ada):
    client = Client(ada, server)
    reply, call = try_to_send(client).json()["reply"], provider.next_call()
    assert budgets.status_of(ada.pk).reserved == 60 * CENT + 36 * CENT // 10
    priced.output_price = 0
    priced.save()

    call.say("Because.")
    call.finish(tokens=(10, 3))
    client.ended(reply)
    client.stop(reply)
    client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")

    standing = budgets.status_of(ada.pk)
    assert (standing.spent, standing.reserved) == (4 * CENT, 0)


def test_over_budget_a_send_is_refused_with_the_day_that_it_resets_and_stores_nothing(priced, ada):
    spend(ada, BILLION)
    resets = budgets.status_of(ada.pk).resets_at

    refused = try_to_send(Client(ada))

    assert (error_of(refused), Message.objects.count()) == ((429, "over_budget"), 0)
    assert f"1.00 USD is used up. It resets on {resets:%Y-%m}-01" in refused.json()["error"]["message"]
    assert int(refused["Retry-After"]) == pytest.approx((resets - timezone.now()).total_seconds(), abs=60)
    assert (
        try_to_send(Client(ada), str(add_model("gift", priced.endpoint.base_url, free=True))).status_code
        == 201
    )


@pytest.mark.parametrize(("own", "status"), [(Decimal("1.64"), 201), (None, 201), (Decimal("0.5"), 429)])
def test_a_users_own_budget_replaces_the_default(priced, ada, own, status):
    spend(ada, BILLION)
    Budget.objects.create(user=ada, monthly=own)

    assert try_to_send(Client(ada)).status_code == status


def test_last_months_spending_and_other_peoples_do_not_count(priced, ada, bob):
    spend(ada, BILLION, created_at=budgets.month_of(timezone.now())[0] - timedelta(microseconds=1))
    spend(bob, BILLION)

    assert try_to_send(Client(ada)).status_code == 201


def test_concurrent_calls_take_turns_with_a_remainder_that_pays_for_one(priced, site, provider, ada):
    clients = [Client(ada, site.serve()) for _ in range(2)] * 2
    with ThreadPoolExecutor(4) as pool:
        replies = [response.json()["reply"] for response in pool.map(try_to_send, clients)]

    eventually(
        lambda: sum("Waiting for your other" in str(clients[0].message(each)) for each in replies) == 3
    )
    for number in range(4):
        call = provider.next_call()
        assert (len(provider.calls), budgets.status_of(ada.pk).reserved <= BILLION) == (number + 1, True)
        call.answer("Because.")

    assert [clients[0].ended(reply)["status"] for reply in replies] == ["complete"] * 4
    assert Usage.objects.count() == 4


def test_a_message_that_costs_more_than_is_left_is_refused_and_stores_nothing(priced, ada):
    refused = try_to_send(Client(ada), text="word" * 2000)

    assert (error_of(refused), Message.objects.count()) == ((429, "over_budget"), 0)
    assert "has 1.00 left, and this could cost up to 8.63" in refused.json()["error"]["message"]


def test_a_history_that_costs_more_than_is_left_is_not_sent(priced, engine, provider, ada):
    client = Client(ada)
    first = client.send("word" * 2000, model=str(add_model("gift", provider.url, free=True)))
    provider.next_call().answer("Read.")
    client.ended(first)

    second = client.ended(client.send("And?", first["conversation"], model="house:big"))

    assert (second["error"]["code"], len(provider.calls), Usage.objects.count()) == ("over_budget", 1, 1)


@pytest.fixture
def cut_short(priced, engine, provider, ada):
    """A reply whose model has no limit of its own, and whose budget pays for 996 tokens of answer."""
    priced.max_output_tokens, priced.input_price, priced.output_price = None, 100, 1000
    priced.save()
    return Client(ada).send("Why?", model="house:big")


def test_the_provider_is_told_how_long_an_answer_the_budget_pays_for(cut_short, provider, ada):
    (call := provider.next_call()).say("Because")
    call.finish("length", tokens=(2, 996))

    message = Client(ada).ended(cut_short)
    assert (call.body["max_tokens"], text_of(message), message["error"]["code"]) == (
        996,
        "Because",
        "over_budget",
    )
    assert budgets.status_of(ada.pk).spent <= BILLION


def test_an_answer_that_ends_well_before_that_limit_is_not_blamed_on_the_budget(cut_short, provider, ada):
    (call := provider.next_call()).say("Because")
    call.finish("length", tokens=(2, 3))

    message = Client(ada).ended(cut_short)
    assert (message["status"], message["metadata"]["finishReason"]) == ("complete", "length")


def test_a_provider_that_refuses_that_limit_is_hung_up_on_when_it_is_reached(cut_short, provider, ada):
    provider.next_call().refuse(400, "max_tokens is too large")
    call = provider.next_call()
    for _ in range(20):
        call.say("word" * 100)

    message = Client(ada).ended(cut_short)
    assert ("max_tokens" in call.body, message["error"]["code"]) == (False, "over_budget")
    assert (text_of(message), eventually(call.was_hung_up_on)) == ("word" * 1000, True)


def test_a_provider_that_counts_each_byte_as_a_token_cannot_overspend(priced, engine, provider, ada):
    client = Client(ada)
    refused = try_to_send(client, text="qzxj" * 300)
    reply, call = client.send("qzxj" * 90, model="house:big"), provider.next_call()
    call.say("Because")
    call.finish(tokens=(360 + 10, call.body["max_tokens"]))
    client.ended(reply)

    assert error_of(refused) == (429, "over_budget")
    assert 0.9 * BILLION < budgets.status_of(ada.pk).spent <= BILLION


def test_a_long_conversation_goes_on_while_its_counted_cost_fits(priced, engine, provider, ada):
    client = Client(ada)
    first, call = client.send("elephants " * 35, model="house:big"), provider.next_call()
    call.say("Yes.")
    call.finish(tokens=(45, 2))
    client.ended(first)
    spend(ada, 15 * CENT)  # what is left would not pay for a token a byte

    second = client.send("And?", first["conversation"])
    provider.next_call().answer("No.")

    assert client.ended(second)["status"] == "complete"
