"""The arithmetic of budgets, at a moment that stands still."""

import asyncio
import uuid
from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.db import transaction

from assistant.catalog.available import from_row
from assistant.catalog.prices import FREE, Prices
from assistant.metering import budgets
from assistant.metering.budgets import BudgetStatus, OverBudget
from assistant.metering.prompt_tokens import MARKER_TOKENS
from assistant.models import BILLION, Budget, Defaults, Reservation, Usage
from conversations import tree
from conversations.actions import create_conversation
from providers.prompt import PromptMessage, Request
from streams.actions import open_session
from streams.log.ending import Ending, end
from tests.assistant.chat_models import add_model
from tests.privacy.locks import HELD, lock_on
from tests.streams.simulated import Simulation
from tests.streams.times import between

START, NOW, END = (datetime(2027, *day, tzinfo=UTC) for day in ((2, 1), (2, 28, 23, 58, 20), (3, 1)))
TOKEN = 1000  # billionths, at a price of 1 for a million
RESETS = "It resets on 2027-03-01 at 00:00 UTC."


@pytest.fixture(autouse=True)
def in_february(monkeypatch, db):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)
    Defaults.objects.create(pk=1, monthly_budget=1, currency="EUR")


@pytest.fixture
def model():
    return from_row(add_model(input_price=1, output_price=2))


def asking(tokens):
    """A request that has at most this many."""
    return Request((PromptMessage("user", "x" * (tokens - 2 * MARKER_TOKENS)),))


def leave(user, tokens):
    spend(user, BILLION - tokens * TOKEN)


def spend(user, cost, **fields):
    Usage.objects.create(**{"user": user, "input_tokens": 1, "cost": cost, "created_at": NOW} | fields)


def set_aside(user, amount, reply=None):
    return Reservation.objects.create(user=user, reply=reply or uuid.uuid4(), amount=amount)


def reserve(user, model, tokens=100):
    """Returns the limit on the answer, and what was reserved, in tokens of input."""
    allowance = budgets.reserve(key := uuid.uuid4(), user.pk, model, asking(tokens))
    return allowance and astuple(allowance), Reservation.objects.get(reply=key, user=user).amount / TOKEN


def test_a_standing_counts_the_users_own_from_the_first_moment_of_the_month(ada, bob):
    assert budgets.status_of(ada.pk) == BudgetStatus(BILLION, 0, 0, "EUR", END)
    spend(ada, 1, created_at=START - timedelta(microseconds=1))
    for user, amount in ((ada, 10), (ada, 20), (bob, 400)):
        spend(user, amount, created_at=START)
        set_aside(user, amount * 2)
    Budget.objects.create(user=bob, monthly=Decimal("2.5"))

    assert budgets.status_of(ada.pk) == BudgetStatus(BILLION, 30, 60, "EUR", END)
    assert budgets.status_of(bob.pk).budget == 2.5 * BILLION


@pytest.mark.parametrize(("month", "following"), [(1, (2027, 2)), (2, (2027, 3)), (12, (2028, 1))])
def test_a_month_runs_from_its_first_moment_to_that_of_the_next(month, following):
    moment = datetime(2027, month, 28, 23, 59, 58, 999_999, UTC)

    assert budgets.month_of(moment) == (
        datetime(2027, month, 1, tzinfo=UTC),
        datetime(*following, 1, tzinfo=UTC),
    )


@pytest.mark.parametrize("shown", ["0.00", "10.00", "1.50", "0.125", "0.0012"])
def test_money_shows_cents_and_what_matters_below_them(shown):
    assert budgets.as_money(int(Decimal(shown) * BILLION) + 1) == shown


@pytest.mark.parametrize(
    ("own_limit", "left", "expected"),
    [
        (None, 256_100, (None, 256_100)),
        (None, 256_099, ((32_000, False), 64_100)),
        (None, 64_100, ((32_000, False), 64_100)),
        (None, 1101, ((500, True), 1100)),
        (None, 612, ((256, True), 612)),
        (1000, 2100, (None, 2100)),
        (1000, 2099, ((999, True), 2098)),
        (60, 220, (None, 220)),
    ],
)
def test_an_answer_is_limited_to_what_is_left_after_its_prompt(ada, model, own_limit, left, expected):
    leave(ada, left)

    assert reserve(ada, model.with_options(max_output_tokens=own_limit)) == expected


def test_a_prompt_is_reserved_for_as_if_it_all_went_into_the_cache(ada, model):
    assert reserve(ada, replace(model, prices=Prices(Decimal(1), cache_write=Decimal(3)))) == (None, 300)


def test_a_call_that_costs_more_than_is_left_is_refused_until_the_budget_resets(ada, model):
    leave(ada, 10_000)
    budgets.check_affordable(ada.pk, model, asking(9488))

    for attempt in (reserve, lambda *_: budgets.check_affordable(ada.pk, model, asking(9489))):
        with pytest.raises(OverBudget) as refused:
            attempt(ada, model, 9489)
        short = "has 0.01 left, and this could cost up to 0.01"
        assert refused.value.message == f"Your monthly budget of 1.00 EUR {short}. {RESETS}"
        assert (refused.value.code, refused.value.retry_after) == ("over_budget", 100)


@pytest.mark.parametrize("monthly", [0, 2])
def test_a_used_up_budget_says_so(model, ada, monthly):
    Budget.objects.create(user=ada, monthly=monthly)
    spend(ada, monthly * BILLION)

    with pytest.raises(OverBudget) as refused:
        reserve(ada, model)

    assert refused.value.message == f"Your monthly budget of {monthly}.00 EUR is used up. {RESETS}"


def test_the_last_billionth_still_counts_as_left(model, ada):
    spend(ada, BILLION - 1)

    with pytest.raises(OverBudget, match=r"has 0\.00 left"):
        reserve(ada, model)


def test_an_answer_is_limited_even_at_the_lowest_price(model, ada):
    spend(ada, BILLION - 1000)

    limit, _ = reserve(ada, replace(model, prices=Prices(output=Decimal("0.001"))))

    assert limit == (1000, True)


def test_an_answer_that_uses_up_the_budget_says_why_it_ends():
    assert budgets.RanOut().message == "The answer was cut off here, to keep it within your monthly budget."


def test_a_call_waits_for_what_others_hold_and_is_not_given_a_shorter_answer(model, ada):
    leave(ada, 70_000)
    reserve(ada, model)

    with pytest.raises(budgets.HeldByOtherCalls) as held:
        reserve(ada, model)

    assert (held.value.code, held.value.reserved) == ("over_budget", 64_100 * TOKEN)
    assert held.value.message == "The rest of your budget is reserved for other replies under way."
    budgets.check_affordable(ada.pk, model, asking(100))


def test_a_call_that_is_held_up_goes_on_soon_after_a_release(ada, monkeypatch):
    simulation, other = Simulation(monkeypatch), set_aside(ada, 500)

    async def wait():
        asyncio.get_running_loop().call_later(3, other.delete)
        await budgets.wait_for_release(ada.pk, budgets.HeldByOtherCalls(500))

    simulation.run(wait())

    assert simulation.now == between(3, 4)
    assert len(simulation.calls) < 50


def test_reserving_again_replaces_what_the_key_had_and_nothing_else(model, ada):
    leave(ada, 1112)
    mine, other = set_aside(ada, 600 * TOKEN).pk, set_aside(ada, 500 * TOKEN).pk

    budgets.reserve(mine, ada.pk, model.with_options(max_output_tokens=256), asking(100))

    assert dict(Reservation.objects.values_list("pk", "amount")) == {mine: 612 * TOKEN, other: 500 * TOKEN}


def test_a_free_model_and_a_user_without_a_limit_are_outside_budgets(model, ada):
    spend(ada, 2 * BILLION)
    budgets.check_affordable(ada.pk, replace(model, prices=FREE), asking(1))
    with pytest.raises(OverBudget):
        budgets.check_affordable(ada.pk, model, asking(1))

    Budget.objects.create(user=ada, monthly=None)

    budgets.check_affordable(ada.pk, model, asking(1))


def test_a_sweep_keeps_only_the_reservations_of_calls_under_way(ada):
    member = create_conversation(ada)[0]
    live, between_calls, ended = (
        open_session(tree.append(member, "assistant", None).pk, ada.pk, "lane").pk for _ in range(3)
    )
    end(ended, Ending.canceled())
    spend(ada, None, id=(aside := uuid.uuid4()))
    for reply, cost in ((live, None), (between_calls, 1), (ended, None)):
        spend(ada, cost, reply_id=reply)
    for key in (live, between_calls, ended, aside, uuid.uuid4()):
        set_aside(ada, 1, key)

    budgets.release_orphans()

    assert set(Reservation.objects.values_list("pk", flat=True)) == {live, aside}


@pytest.mark.postgres
def test_reserving_holds_off_the_users_other_calls(transactional_db, bob, ada):
    for user in (ada, bob):
        with transaction.atomic():
            budgets.lock(user.pk)

            assert lock_on(user) == HELD
