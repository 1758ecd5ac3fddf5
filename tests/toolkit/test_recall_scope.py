"""The rules of recall themselves. test_recall.py checks that the tool asks them."""

from uuid import uuid4

import pytest
from django.db import transaction

from accounts.models import User
from assistant.models import Preferences
from conversations.models import Conversation
from conversations.sources.references import Source
from tests.privacy.everything import conversation_of, say
from tests.privacy.locks import FREE, HELD, lock_on
from toolkit.recall import scope


def reply_for(user, *editors, **options):
    return say(user, conversation_of(user, *editors, **options), role="assistant")


def test_recall_works_in_and_reads_only_the_askers_private_conversations(ada, bob):
    reply, other = reply_for(ada), reply_for(ada)
    shared, temporary, _ = reply_for(ada, bob), reply_for(ada, temporary=True), reply_for(bob)

    assert list(scope.readable(reply)) == [other.conversation]
    assert [scope.is_allowed(each) for each in (reply, shared, temporary)] == [True, False, False]


def test_only_ones_own_choice_or_restriction_turns_recall_off(ada, bob, eve):
    replies = [reply_for(user) for user in (ada, bob, eve)]
    for user in (ada, bob):
        Preferences.objects.create(user=user, recall=user == ada)
    User.objects.filter(pk=eve.pk).update(restricted=True)

    assert [scope.is_allowed(reply) for reply in replies] == [True, False, False]


def test_a_conversation_is_marked_only_when_recalled_text_enters_it(ada, bob):
    found, empty, shared = reply_for(ada), reply_for(ada), reply_for(ada, bob)

    admitted = [
        scope.admit(reply, [Source("message", uuid4())] * (reply != empty))
        for reply in (found, empty, shared)
    ]

    assert admitted == [True, True, False]
    assert Conversation.objects.get(holds_recall=True) == found.conversation


@pytest.mark.postgres
def test_the_conversation_is_held_while_a_result_is_admitted(transactional_db, ada):
    replies = [reply_for(ada), reply_for(ada)]

    with transaction.atomic():
        scope.admit(replies[0], [])

        assert [lock_on(reply.conversation) for reply in replies] == [HELD, FREE]
