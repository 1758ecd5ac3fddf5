"""The arithmetic of budgets, at a moment that stands still."""

import uuid
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.db import transaction

from assistant import budgets, catalog
from assistant.budgets import OverBudget, Standing
from assistant.catalog import Prices
from assistant.models import BILLION, Budget, Defaults, Reservation, Usage
from conversations import tree
from conversations.actions import create_conversation
from conversations.models import Attachment, Message
from streams.actions import open_child, open_session
from streams.ending import Ending, end
from tests.assistant.offers import add_model
from tests.privacy.locks import HELD, lock_on

START, NOW, END = (datetime(2027, *day, tzinfo=UTC) for day in ((2, 1), (2, 28, 23, 58, 20), (3, 1)))
TOKEN = 1000  # billionths, at a price of 1 for a million
RESETS = "It resets on 2027-03-01 at 00:00 UTC."


@pytest.fixture(autouse=True)
def in_february(monkeypatch, db):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)
    Defaults.objects.create(pk=1, monthly_budget=1, currency="EUR")


@pytest.fixture
def offer():
    """Only what goes in costs anything."""
    return catalog.find(f"admin:{add_model(input_price=1).pk}")


@pytest.fixture
def member(ada):
    return create_conversation(ada)[0]


def say(member, tokens=0, role="user"):
    (message := tree.append(member, role, None)).text_key = "word" * tokens
    message.save()
    return message


def attach(message, tokens):
    Attachment.objects.create(user=message.author, message=message, size=1, text="word" * tokens)


def spend(user, cost, **fields):
    Usage.objects.create(**{"user": user, "input_tokens": 1, "cost": cost, "created_at": NOW} | fields)


def set_aside(user, amount, reply=None):
    return Reservation.objects.create(user=user, reply=reply or uuid.uuid4(), amount=amount)


def reserved(member, offer):
    budgets.reserve(reply := say(member, role="assistant"), offer)
    return (
        Reservation.objects.filter(reply=reply.pk, user=member.user).values_list("amount", flat=True).first()
    )


def test_a_standing_counts_the_users_own_from_the_first_moment_of_the_month(ada, bob):
    assert budgets.standing_of(ada.pk) == Standing(BILLION, 0, 0, "EUR", END)
    spend(ada, 1, created_at=START - timedelta(microseconds=1))
    for user, amount in ((ada, 10), (ada, 20), (bob, 400)):
        spend(user, amount, created_at=START)
        set_aside(user, amount * 2)
    Budget.objects.create(user=bob, monthly=Decimal("2.5"))

    assert budgets.standing_of(ada.pk) == Standing(BILLION, 30, 60, "EUR", END)
    assert budgets.standing_of(bob.pk).budget == 2.5 * BILLION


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


def test_a_reply_reserves_its_conversation_with_files_and_instructions_and_nobody_elses(member, offer, bob):
    attach(say(create_conversation(bob)[0], 5000), 5000)
    assert reserved(member, offer) == 0

    say(member, 1)
    assert reserved(member, offer) == TOKEN

    attach(say(member, 20), 300)
    Defaults.objects.update(system_prompt="éé" * 4000)

    assert reserved(member, offer) == 4321 * TOKEN
    assert reserved(member, replace(offer, context_tokens=100)) == 100 * TOKEN


@pytest.mark.parametrize("last", [[500, 700, 600, 0], [1]])
def test_what_a_model_was_last_sent_stands_for_all_that_came_before(member, offer, ada, last):
    attach(say(member, 9000), 9000)
    for calls in ([8000], last, [0]):  # a call that was turned away counts nothing
        reply = say(member, 10, "assistant")
        for tokens in calls:
            spend(ada, 0, reply=reply, input_tokens=tokens)
    attach(say(member, 1), 2)

    assert reserved(member, offer) == (max(last) + 10 + 10 + 1 + 2) * TOKEN


@pytest.mark.parametrize(("limit", "tokens"), [(60, 60), (None, 32_000)])
def test_a_reply_reserves_all_that_its_model_may_write(member, limit, tokens):
    offer = catalog.find(f"admin:{add_model(output_price=1, max_output_tokens=limit).pk}")

    assert reserved(member, offer) == tokens * TOKEN


def test_the_last_of_a_budget_goes_to_one_reply_and_the_next_is_told_to_wait_for_it(member, offer, ada):
    say(member, 100)
    spend(ada, BILLION - 8)
    set_aside(ada, 7)

    assert reserved(member, offer) == 1
    with pytest.raises(OverBudget) as refused:
        reserved(member, offer)

    waiting = "is taken up by replies under way. Try again when they end."
    assert refused.value.message == f"Your monthly budget of 1.00 EUR {waiting} {RESETS}"
    assert refused.value.retry_after is None
    budgets.check_left(ada.pk, offer)  # those replies may go on


@pytest.mark.parametrize("monthly", [0, 2])
def test_a_used_up_budget_starts_no_reply_and_no_further_step_until_it_resets(member, offer, ada, monthly):
    Budget.objects.create(user=ada, monthly=monthly)
    spend(ada, monthly * BILLION)

    for attempt in (lambda: reserved(member, offer), lambda: budgets.check_left(ada.pk, offer)):
        with pytest.raises(OverBudget) as refused:
            attempt()
        assert refused.value.message == f"Your monthly budget of {monthly}.00 EUR is used up. {RESETS}"
        assert (refused.value.code, refused.value.retry_after) == ("over_budget", 100)


def test_a_free_model_and_a_user_without_a_limit_are_outside_budgets(member, offer, ada):
    def outside(offer):
        return (reserved(member, offer), budgets.can_spend(ada.pk, offer)) == (None, True)

    spend(ada, BILLION)
    assert outside(replace(offer, prices=Prices()))

    Budget.objects.create(user=ada, monthly=None)
    assert outside(offer)


def test_a_reservation_lasts_as_long_as_its_reply_runs(member, ada):
    live, ended, unsettled = (
        open_session(say(member, role="assistant").pk, ada.pk, "lane").pk for _ in range(3)
    )
    end(unsettled, Ending.canceled())
    for reply in (live, ended, unsettled, gone := uuid.uuid4()):
        set_aside(ada, 1, reply)

    end(ended, Ending.canceled())
    assert set(Reservation.objects.values_list("pk", flat=True)) == {live, unsettled, gone}

    budgets.release_orphans()
    assert Reservation.objects.get().pk == live


def running(member):
    open_session((reply := say(member, role="assistant")).pk, member.user_id, "lane")
    return reply


def amounts():
    return dict(Reservation.objects.values_list("pk", "amount"))


def test_a_later_step_reserves_afresh_unless_its_reply_has_ended(member, offer, ada):
    say(member, 100)
    reply, ended = running(member), running(member)
    end(ended.pk, Ending.canceled())
    spend(ada, BILLION - 8)
    set_aside(ada, 3, reply.pk)

    for each in (ended, reply):
        budgets.renew(each, offer, 0)

    assert amounts() == {reply.pk: 8}


def test_a_later_step_also_reserves_once_for_what_its_reply_holds_by_now(member, offer, ada):
    say(member, 100)
    spend(ada, 0, reply=(reply := running(member)), input_tokens=100 + 3000)

    budgets.renew(reply, offer, 4 * 5000)

    assert amounts() == {reply.pk: 5100 * TOKEN}


def test_a_sub_agent_may_use_what_its_caller_holds_and_nobody_elses(member, offer, ada):
    say(member, 100)
    tree.append_task(caller := running(member), task := uuid.uuid4())
    open_child(task, ada.pk, parent=caller.pk)
    spend(ada, BILLION - 10)
    set_aside(ada, 3, caller.pk)
    set_aside(ada, 5)

    budgets.renew(Message.with_tasks.get(pk=task), offer, 0)

    assert amounts()[task] == 10 - 5


@pytest.mark.postgres
def test_a_later_step_holds_off_the_users_sends_and_its_own_ending(transactional_db, bob, ada, offer):
    hers, his = (running(create_conversation(user)[0]) for user in (ada, bob))
    for reply in (hers, his):
        with transaction.atomic():
            budgets.renew(reply, replace(offer, prices=Prices()), 0)

            assert [lock_on(row) for row in (reply.author, reply.session)] == [HELD, HELD]
