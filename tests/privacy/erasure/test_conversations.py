import itertools
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.signals import pre_delete
from django.utils import timezone

from assistant.actions.replies import regenerate, send_message
from conversations import access, removal, tree
from conversations.actions import remove_member, share, update_conversation
from conversations.models import Conversation, Member, Message
from conversations.withdrawal import withdraw
from streams.bus.notices import AccessChanged
from streams.models import StreamSession
from tests.harness.client import Client, text_of
from tests.privacy.everything import conversation_of, exchange, say
from tests.privacy.locks import HELD, locks_when


def branch(user, conversation):
    """The texts that lead to the member's current message."""
    client = Client(user)
    messages = {message["id"]: message for message in client.messages(conversation)}
    texts, step = [], client.get(f"/api/conversations/{conversation}/")["current"]
    while step:
        texts.insert(0, text_of(messages[step]))
        step = messages[step]["parent"]
    return texts


def test_what_others_wrote_stays_readable_and_the_conversation_gets_an_owner_but_no_title(
    ada, bob, eve, monkeypatch
):
    monkeypatch.setattr(removal, "MESSAGES_AT_ONCE", 3)
    shared = conversation_of(ada, title="Hers")
    share(ada, shared, "eve", "viewer")
    share(ada, shared, "bob", "editor")
    for number, author in enumerate([ada, bob, ada, ada, bob, ada]):
        say(author, shared, f"{author} asks {number}")
        say(author, shared, f"Answer {number}", "assistant")

    withdraw(ada.pk)

    assert branch(bob, shared) == branch(eve, shared) == ["bob asks 1", "Answer 1", "bob asks 4", "Answer 4"]
    seen = Client(bob).get(f"/api/conversations/{shared}/")
    assert (seen["role"], seen["title"]) == ("owner", "")


def test_anothers_title_and_their_reply_to_the_erased_question_stay(ada, bob):
    shared = conversation_of(bob, ada)
    sent = exchange(ada, shared, "Hers", "For her")
    update_conversation(bob, shared, title="His title")
    his = regenerate(bob, sent.reply.pk)

    withdraw(ada.pk)

    assert list(Message.objects.values_list("pk", "parent")) == [(his.pk, None)]
    assert Conversation.objects.get().title == "His title"


def test_the_words_of_a_former_member_stay_until_they_are_erased_too(ada, bob):
    shared = conversation_of(ada, bob)
    exchange(bob, shared, "His", "For him")
    update_conversation(ada, shared, title="")
    remove_member(ada, shared, bob.pk)

    withdraw(ada.pk)
    assert (Message.objects.count(), Member.objects.count()) == (2, 0)

    withdraw(bob.pk)
    assert not Conversation.objects.exists()


def test_a_title_keeps_its_conversation_until_its_author_is_erased_too(ada, bob):
    shared = conversation_of(ada, bob)
    update_conversation(bob, shared, title="His")
    remove_member(ada, shared, bob.pk)

    withdraw(ada.pk)
    assert Conversation.objects.get().title == "His"

    withdraw(bob.pk)
    assert not Conversation.objects.exists()


def test_a_member_who_never_wrote_keeps_the_conversation_and_is_told(ada, bob, notices, told):
    shared = conversation_of(ada, bob)
    notices.clear()

    withdraw(ada.pk)

    assert Member.objects.values_list("user", "role").get() == (bob.pk, "owner")
    assert told(bob, shared)
    assert AccessChanged() in notices


def test_the_heir_is_active_then_an_editor_then_the_earliest_to_join(ada, make_user):
    shared = conversation_of(ada)
    for name, role, days, active in (
        ("retired", "editor", 9, False),
        ("viewer", "viewer", 8, True),
        ("later", "editor", 1, True),
        ("heir", "editor", 2, True),
    ):
        joined = {"role": role, "joined_at": timezone.now() - timedelta(days), "pk": uuid.UUID(int=days)}
        user = make_user(name, is_active=active, pk=joined["pk"])  # no index has the heir first by chance
        Member.objects.create(conversation_id=shared, user=user, **joined)

    withdraw(ada.pk)

    assert Member.objects.get(role="owner").user.username == "heir"


def test_other_peoples_replies_run_on(ada, bob):
    _, his = (send_message(user, conversation_of(user), "Why?").reply for user in (ada, bob))

    withdraw(ada.pk)

    assert StreamSession.objects.unfinished().get().pk == his.pk


def test_a_guests_going_changes_nobodys_role(ada, bob, eve):
    Conversation.objects.create(pk=uuid.UUID(int=0))  # another, which sorts first
    conversation_of(bob, eve, ada)

    withdraw(ada.pk)

    assert dict(Member.objects.values_list("user", "role")) == {bob.pk: "owner", eve.pk: "editor"}


@pytest.fixture
def deletions(monkeypatch):
    """How many messages each transaction deleted."""
    counts, commit = [], connection.commit

    def count_and_commit():
        counts.append(Message.objects.count())
        commit()

    def deletions(user):
        counts.append(Message.objects.count())
        monkeypatch.setattr(connection, "commit", count_and_commit)
        withdraw(user.pk)
        return [before - after for before, after in itertools.pairwise(counts)]

    return deletions


def test_private_ones_go_several_at_once_in_batches_of_a_bounded_size(ada, bob, monkeypatch, deletions):
    monkeypatch.setattr(removal, "MESSAGES_AT_ONCE", 5)
    for user, length, title in [*[(ada, 2, "")] * 4, (ada, 2, "Hers"), (ada, 7, ""), (bob, 1, "")]:
        conversation = conversation_of(user, title=title)
        for _ in range(length):
            say(user, conversation)

    assert deletions(ada) == [5, 5, 5, 2]
    assert Conversation.objects.get().messages.get().author == bob


def test_the_latest_go_first_so_that_a_crash_leaves_a_conversations_beginning(ada, bob, monkeypatch):
    monkeypatch.setattr(removal, "MESSAGES_AT_ONCE", 1)
    shared = conversation_of(ada, bob)
    said, removed, remove = [say(ada, shared).pk for _ in range(5)], [], tree.remove
    monkeypatch.setattr(tree, "remove", lambda *going: removed.extend(going[1]) or remove(*going))

    withdraw(ada.pk)

    assert removed == said[::-1]


def test_a_conversation_that_its_owner_deletes_meanwhile_is_passed_over(ada, bob, monkeypatch):
    conversation_of(bob, ada)
    monkeypatch.setattr(access, "lock_conversation", lambda pk: Conversation.objects.filter(pk=pk).delete())

    withdraw(ada.pk)

    assert not Member.objects.exists()


@pytest.mark.postgres
@pytest.mark.parametrize("shared", [False, True])
def test_a_conversation_and_its_replies_are_held_while_they_go(ada, bob, shared):
    conversation = conversation_of(ada, *[bob] * shared)
    reply = exchange(ada, conversation, "Why?", "Because.").reply

    with locks_when(pre_delete, Message, Conversation(pk=conversation), StreamSession(pk=reply.pk)) as locks:
        withdraw(ada.pk)

    assert locks == [HELD, HELD]
