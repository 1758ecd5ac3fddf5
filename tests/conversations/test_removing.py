"""What becomes of a tree when some of its messages go."""

import uuid

import pytest
from django.db import transaction
from django.db.models.signals import pre_delete

from assistant.actions.replies import send_message
from conversations import access, tree
from conversations.models import Link, Member, Message, Summary
from streams.models import StreamSession
from tests.privacy.everything import conversation_of


@pytest.fixture
def member(ada, bob):
    return access.membership(ada, conversation_of(ada, bob))


def chain(member, length, parent=None):
    """Messages that each hang from the one before. Their ids fall, so that only positions give the order."""
    messages = []
    for _ in range(length):
        pk = uuid.UUID(int=1000 - Message.objects.count())
        messages.append(parent := tree.append(member, "user", parent and parent.pk, pk=pk))
    return messages


@transaction.atomic
def remove(*messages):
    tree.remove(messages[0].conversation, [message.pk for message in messages])


def stand(**places):
    for name, message in places.items():
        Member.objects.filter(user__username=name).update(current=message)


def places():
    return {member.user.username: member.current for member in Member.objects.all()}


def test_what_hung_from_a_message_moves_up_to_the_nearest_that_stays(member):
    root, first, second, third, fourth, fifth, sixth = chain(member, 7)
    [aside] = chain(member, 1, second)

    remove(root, second, third, fifth)

    parents = {message: message.parent for message in Message.objects.all()}
    assert parents == {first: None, fourth: first, aside: first, sixth: fourth}


def test_only_members_who_stood_on_a_message_move_up_their_branch(member):
    first, second, third = chain(member, 3)
    other, _ = chain(member, 2)
    stand(ada=third, bob=other)

    remove(second, third)

    assert places() == {"ada": first, "bob": other}


def test_a_member_whose_whole_branch_goes_moves_to_the_conversations_latest_message(member, eve):
    (_, latest), [gone] = chain(member, 2), chain(member, 1)
    tree.append_task(latest, uuid.uuid4())
    chain(access.membership(eve, conversation_of(eve)), 5)
    stand(ada=gone)

    remove(gone)

    assert places()["ada"] == latest


def test_a_link_moves_up_its_own_branch_or_goes_and_the_others_stay(member):
    (first, second), [alone], [other] = (chain(member, length) for length in (2, 1, 1))
    for name, message in {"moves": second, "goes": alone, "stays": other}.items():
        member.conversation.links.create(creator=member.user, message=message, digest=name)

    remove(second, alone)

    assert {link.digest: link.message for link in Link.objects.all()} == {"moves": first, "stays": other}


def test_summaries_go_from_the_earliest_message_on(member):
    before, earliest, between, latest, reply = chain(member, 5)
    for last in (before, earliest, between, latest):
        member.conversation.summaries.create(reply=reply, last=last, steps=1, authors=[])

    remove(earliest, latest)

    assert Summary.objects.get().last == before


def test_members_are_told_unless_nothing_goes(member, ada, bob, events):
    tree.remove(member.conversation, [])
    assert events() == set()

    remove(*chain(member, 1))
    assert events() == {(user, "messages.changed", member.conversation_id) for user in (ada, bob)}


def test_a_reply_that_goes_is_ended_first_and_the_others_run_on(member, ada):
    going, staying = (send_message(ada, member.conversation_id, "Why?").reply for _ in range(2))
    unfinished = []

    def look(**_):
        unfinished.append(StreamSession.objects.unfinished().ids())

    pre_delete.connect(look, Message)
    try:
        remove(going)
    finally:
        pre_delete.disconnect(look, Message)

    assert unfinished == [[staying.pk]]
