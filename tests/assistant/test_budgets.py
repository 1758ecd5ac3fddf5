import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from assistant import budgets, usage
from assistant.models import BILLION, Budget, Defaults, Reservation, Usage
from conversations.models import Message
from tests.assistant.offers import add_model
from tests.harness.client import Client, error_of

CENT = BILLION // 100


@pytest.fixture
def priced(db, provider):
    """A token costs a tenth of a cent going in and a cent coming out, and everyone has one dollar."""
    Defaults.objects.create(pk=1, monthly_budget=1)
    return add_model(url=provider.url, input_price=1000, output_price=10_000, max_output_tokens=60)


def try_to_send(client, model="house:big"):
    path = f"/api/conversations/{client.conversation()}/messages/"
    return client.request("POST", path, {"text": "Why?", "model": model})


def spend(user, cost, **fields):
    return Usage.objects.create(user=user, input_tokens=1, cost=cost, **fields)


def test_a_send_reserves_and_the_ending_settles_once_at_the_prices_of_the_call(priced, server, provider, ada):
    client = Client(ada, server)
    reply, call = try_to_send(client).json()["reply"], provider.next_call()
    assert budgets.standing_of(ada.pk).reserved == 60 * CENT + CENT // 10
    priced.output_price = 0
    priced.save()

    call.say("Because.")
    call.finish(tokens=(10, 3))
    client.ended(reply)
    client.stop(reply)
    client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")

    standing = budgets.standing_of(ada.pk)
    assert (standing.spent, standing.reserved) == (4 * CENT, 0)


def test_over_budget_a_send_is_refused_with_the_day_that_it_resets_and_stores_nothing(priced, ada):
    spend(ada, BILLION)
    resets = budgets.standing_of(ada.pk).resets_at

    refused = try_to_send(Client(ada))

    assert (error_of(refused), Message.objects.count()) == ((429, "over_budget"), 0)
    assert f"1.00 USD is used up. It resets on {resets:%Y-%m}-01" in refused.json()["error"]["message"]
    assert int(refused["Retry-After"]) == pytest.approx((resets - timezone.now()).total_seconds(), abs=60)
    assert try_to_send(Client(ada), "openai:scripted").status_code == 201  # which costs nothing


@pytest.mark.parametrize(("own", "status"), [(Decimal("1.01"), 201), (None, 201), (Decimal("0.5"), 429)])
def test_a_users_own_budget_replaces_the_default(priced, ada, own, status):
    spend(ada, BILLION)
    Budget.objects.create(user=ada, monthly=own)

    assert try_to_send(Client(ada)).status_code == status


def test_last_months_spending_and_other_peoples_do_not_count(priced, ada, bob):
    spend(ada, BILLION, created_at=budgets.month_of(timezone.now())[0] - timedelta(microseconds=1))
    spend(bob, BILLION)

    assert try_to_send(Client(ada)).status_code == 201


def test_concurrent_sends_cannot_all_spend_the_same_remainder(priced, site, ada):
    clients = [Client(ada, site.serve("--no-worker")) for _ in range(2)] * 4

    with ThreadPoolExecutor(8) as pool:
        answers = Counter(response.status_code for response in pool.map(try_to_send, clients))

    assert (answers, budgets.standing_of(ada.pk).reserved) == ({201: 2, 429: 6}, BILLION)
    assert "replies under way" in try_to_send(clients[0]).json()["error"]["message"]


def test_the_sweeps_free_and_settle_only_what_no_live_reply_will(priced, ada):
    live = try_to_send(Client(ada)).json()["reply"]["id"]
    Reservation.objects.create(reply=uuid.uuid4(), user=ada, amount=1)
    old = {"input_price": 1000, "created_at": timezone.now() - timedelta(hours=1)}
    orphan, running = spend(ada, None, **old), spend(ada, None, reply_id=live, **old)

    budgets.release_orphans()
    usage.settle_abandoned()

    assert str(Reservation.objects.get().reply) == live
    assert dict(Usage.objects.values_list("pk", "cost")) == {orphan.pk: CENT // 10, running.pk: None}


def test_the_last_month_of_a_year_ends_in_the_next():
    start, end = budgets.month_of(datetime(2026, 12, 31, 23, 59, tzinfo=UTC))

    assert (start, end) == (datetime(2026, 12, 1, tzinfo=UTC), datetime(2027, 1, 1, tzinfo=UTC))


def test_money_shows_cents_and_what_matters_below_them():
    assert [budgets.as_money(each) for each in (0, 15 * BILLION // 10, 1_230_000)] == [
        "0.00",
        "1.50",
        "0.0012",
    ]
