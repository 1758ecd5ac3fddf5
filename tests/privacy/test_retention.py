from datetime import date, timedelta

import pytest
from django.utils import timezone

from accounts.models import SignIn
from assistant.models import Usage
from conversations.actions import delete_conversation
from conversations.models import Conversation, Message
from conversations.search.upkeep import purge_indexes
from privacy import holds
from privacy.audit import COMMAND
from privacy.models import SubjectRequest
from privacy.retention import apply_retention
from tests.harness.client import Client, error_of
from tests.privacy.everything import conversation_of, exchange, places_that_hold

pytestmark = pytest.mark.django_db(transaction=True)


def idle(user, days, **options):
    exchange(user, conversation := conversation_of(user, **options), "Why?", "Because.")
    then = timezone.now() - timedelta(days)
    Conversation.objects.filter(pk=conversation).update(created_at=then - timedelta(100))
    Message.objects.filter(conversation=conversation).update(created_at=then)
    return conversation


def remaining():
    apply_retention()
    return set(Conversation.objects.values_list("pk", flat=True))


def test_by_default_only_temporary_chats_expire(ada):
    ancient, fresh, _ = idle(ada, 9999), idle(ada, 0.9, temporary=True), idle(ada, 1.1, temporary=True)

    assert remaining() == {ancient, fresh}


@pytest.mark.parametrize("keep", [holds.set_legal_hold, holds.set_restriction])
def test_the_period_counts_from_the_last_message_and_spares_what_must_be_kept(ada, bob, settings, keep):
    settings.RETENTION_DAYS = 30
    recent, _, kept = idle(ada, 29), idle(ada, 31), idle(bob, 31)
    for user, days in ((ada, 89), (ada, 91), (bob, 91)):
        SignIn.objects.create(user=user, at=timezone.now() - timedelta(days))
    keep(bob.pk, COMMAND, on=True)

    assert remaining() == {recent, kept}
    assert (ada.sign_ins.count(), bob.sign_ins.count()) == (1, 1)


def test_a_temporary_chat_is_not_listed_found_or_shared(ada, bob):
    client = Client(ada)
    conversation = client.conversation(temporary=True)
    client.send("Quokka", conversation)

    assert client.get(f"/api/conversations/{conversation}/")["temporary"]
    assert client.listing("/api/conversations/") == client.listing("/api/conversations/?q=quokka") == []
    sharing = client.request(
        "POST", f"/api/conversations/{conversation}/members/", {"username": "bob", "role": "viewer"}
    )
    assert error_of(sharing) == (400, "bad_request")


def test_deleting_a_conversation_deletes_its_live_reply_and_keeps_only_the_usage(ada):
    exchange(ada, conversation := conversation_of(ada), "Quokka?", "Quokka!", live=True)

    delete_conversation(ada, conversation)
    purge_indexes()  # as a worker does every few minutes, and then
    apply_retention()

    assert places_that_hold("quokka") == set()
    assert Usage.objects.get().output_tokens == 2


@pytest.mark.parametrize(
    ("received", "extended", "due"),
    [
        (date(2026, 3, 5), False, date(2026, 4, 5)),
        (date(2026, 1, 31), False, date(2026, 2, 28)),
        (date(2026, 12, 25), False, date(2027, 1, 25)),
        (date(2027, 11, 30), True, date(2028, 2, 29)),
    ],
)
def test_a_request_is_due_in_a_calendar_month_or_in_three(received, extended, due):
    assert SubjectRequest(received_on=received, extended=extended).due_on == due
