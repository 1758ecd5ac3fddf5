"""The life of a usage row: opened before its call, counted during it, and settled once."""

import uuid
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.utils import timezone

from assistant.actions.replies import send_message
from assistant.catalog.available import from_row
from assistant.metering import usage
from assistant.models import Disclosure, Reservation, Usage
from conversations.actions import create_conversation
from providers.events import TokenCount
from providers.prompt import PromptMessage, Request
from streams.log.ending import Ending, end
from streams.worker import leases
from tests.assistant.chat_models import add_model
from tests.privacy.locks import FREE, HELD, lock_on

TEN_TOKENS = Request((PromptMessage("user", "word" * 10),))
IN, OUT = 1000, 1_000_000  # billionths a token


@pytest.fixture
def model(db):
    return from_row(add_model(input_price=1, output_price=1000))


@pytest.fixture
def open_call(ada, model):
    def open_call(authors=(), call=None, **fields):
        usage.open_call(call := call or uuid.uuid4(), ada.pk, model, TEN_TOKENS, set(authors), **fields)
        return call

    return open_call


def claimed(user):
    sent = send_message(user, create_conversation(user)[0].conversation_id, "Why?")
    return leases.claim_sessions(1, only=sent.reply.pk)[0]


def row(call):
    return Usage.objects.values_list("input_tokens", "output_tokens", "estimated", "cost").get(pk=call)


def written(tokens):
    return [{"type": "text", "text": "word" * tokens}]


def test_a_token_is_taken_for_four_bytes_or_part_of_them():
    assert [usage.estimate(size) for size in (0, 1, 4, 5)] == [0, 1, 1, 2]


def test_a_model_writes_text_and_the_input_of_its_calls_but_not_their_results():
    parts = [
        {"type": "step-start"},
        {"type": "text", "text": "é"},
        {"type": "tool-a", "input": {"a": 1}, "output": "Long" * 99},
        {"type": "tool-a", "rawInput": "{broken"},
    ]

    assert [usage.size_written([part]) for part in parts] == [0, 2, 8, 7]


def test_a_call_is_recorded_once_and_disclosed_to_the_others_whose_words_it_holds(open_call, ada, bob, eve):
    authors = [ada.pk, bob.pk, uuid.uuid4()]  # one of whom has been erased meanwhile
    call = open_call(authors, purpose="title")
    open_call(authors, call)

    recipient = ("house", "big", "127.0.0.1")
    fields = ("user", "provider", "model", "host")
    assert Usage.objects.values_list("purpose", *fields).get() == ("title", ada.pk, *recipient)
    assert Disclosure.objects.values_list("call", *fields).get() == (call, bob.pk, *recipient)
    assert row(call) == (10, 0, True, None)


def test_a_call_that_never_left_is_forgotten_unless_it_is_settled(open_call, bob):
    forgotten, other, settled = open_call([bob.pk]), open_call([bob.pk]), open_call()
    usage.settle_call(settled)

    for call in (forgotten, settled):
        usage.forget_call(call)

    assert set(Usage.objects.values_list("pk", flat=True)) == {other, settled}
    assert Disclosure.objects.get().call == other


@pytest.mark.parametrize(
    ("exact", "size", "output"),
    [(True, 40, 3), (False, 40, 10), (False, 4, 3)],
    ids=["exact", "more", "less"],
)
def test_an_estimate_only_adds_to_a_count_that_is_not_exact(open_call, exact, size, output):
    call, other = open_call(), open_call()

    usage.count_call(call, TokenCount(7, 3), exact=exact)
    usage.settle_call(call, size)

    assert (row(call), row(other)) == ((7, output, not exact, 7 * IN + output * OUT), (10, 0, True, None))


@pytest.mark.parametrize(
    ("protocol", "entered", "read", "write"),
    [
        ("anthropic", {}, 100, 1250),
        ("openai", {}, 1000, 1000),
        ("anthropic", {"cache_read_price": 0, "cache_write_price": 2}, 0, 2000),
    ],
)
def test_cached_input_has_its_own_prices(ada, protocol, entered, read, write):
    model = add_model(input_price=Decimal(1), output_price=1000, **entered)
    model.endpoint.protocol = protocol
    usage.open_call(call := uuid.uuid4(), ada.pk, from_row(model), TEN_TOKENS, set())

    usage.count_call(call, TokenCount(1000, 1, cache_read=900, cache_write=70), exact=True)
    usage.settle_call(call)

    assert row(call) == (1000, 1, False, 30 * IN + 900 * read + 70 * write + OUT)


def test_a_call_that_is_settled_or_forgotten_gives_back_what_it_reserved(open_call, ada):
    aside, unsent, of_reply, _ = calls = [
        open_call(),
        open_call(),
        open_call(reply_id=(reply := claimed(ada).stream)),
        open_call(),
    ]
    for key in (aside, unsent, reply, calls[-1]):
        Reservation.objects.create(reply=key, user=ada, amount=1)

    usage.settle_call(aside)
    usage.forget_call(unsent)
    usage.settle_call(of_reply)

    assert Reservation.objects.get().pk == calls[-1]


def test_nothing_changes_a_settled_call(open_call):
    usage.settle_call(call := open_call())

    usage.count_call(call, TokenCount(7, 3), exact=False)
    usage.settle_call(call, 400)

    assert row(call) == (10, 0, True, 10 * IN)


@pytest.mark.parametrize("stored", [(0, 1, 2, 3), (3, 2, 1, 0)])
def test_each_call_of_a_reply_pays_for_what_was_written_until_the_next(open_call, ada, stored):
    """The second wrote nothing and was tried again. The last was made by a worker whose clock is behind."""
    reply, now, calls = claimed(ada).stream, timezone.now(), [uuid.uuid4() for _ in range(4)]
    for number in stored:
        before, second = ((0, 0), (2, 1), (2, 2), (5, -9))[number]
        when = now + timedelta(seconds=second)
        open_call(call=calls[number], reply_id=reply, bytes_before=4 * before, created_at=when)
    other = open_call()

    total = usage.settle_reply(reply, written(9))

    assert [row(call)[1] for call in calls] == [2, 0, 3, 4]
    assert (total, row(other)[3]) == ({"inputTokens": 40, "outputTokens": 9, "estimated": True}, None)


def test_a_total_is_marked_if_any_of_it_is_estimated(open_call, ada):
    reply = claimed(ada).stream
    usage.count_call(open_call(reply_id=reply), TokenCount(7, 3), exact=True)
    assert usage.settle_reply(reply, written(9)) == {"inputTokens": 7, "outputTokens": 3}

    open_call(reply_id=reply, bytes_before=36)
    assert usage.settle_reply(reply, written(10)) == {"inputTokens": 17, "outputTokens": 4, "estimated": True}


def test_a_sweep_settles_old_calls_that_no_live_reply_will(open_call, ada):
    long_ago = timezone.now() - usage.ABANDONED_AFTER - timedelta(seconds=1)
    end(ended := claimed(ada).stream, Ending.canceled())
    calls = [open_call(created_at=long_ago, reply_id=reply) for reply in (None, ended, claimed(ada).stream)]
    calls.append(open_call())

    usage.settle_abandoned()

    assert [row(call)[3] for call in calls] == [10 * IN, 10 * IN, None, None]


def test_a_sweep_does_not_go_through_the_calls_that_are_settled(open_call, django_assert_max_num_queries):
    usage.settle_call(open_call(created_at=timezone.now() - timedelta(days=1)))

    with django_assert_max_num_queries(1):
        usage.settle_abandoned()


@pytest.mark.postgres
def test_settling_holds_off_a_late_count(transactional_db, open_call, ada):
    aside, of_reply, other = open_call(), open_call(reply_id=(reply := claimed(ada).stream)), open_call()
    Usage.objects.update(cost=1)  # so that only the lock, and no update, can hold them

    with transaction.atomic():
        usage.settle_call(aside)
        usage.settle_reply(reply, [])

        assert [lock_on(Usage(pk=call)) for call in (aside, of_reply, other)] == [HELD, HELD, FREE]
