"""The rules themselves. tests/api/test_access.py checks that every route asks them."""

import uuid

import pytest
from django.db import connection, transaction

from accounts.models import User
from chatproject.errors import api_error
from conversations import access, tree
from conversations.models import Conversation, Member, Message
from plumbing.errors import DomainError
from tests.privacy.locks import FREE, HELD, lock_on

NO_CONVERSATION, NO_MESSAGE = (404, "There is no such conversation."), (404, "There is no such message.")
RESTRICTED = (403, "The use of your data is restricted, so nothing can be written until that is lifted.")


def refusal(rule, *arguments):
    try:
        rule(*arguments)
    except DomainError as error:
        return api_error(error, {}).status_code, error.message
    return None


def join(user, role, conversation=None):
    return Member.objects.create(
        conversation=conversation or Conversation.objects.create(title_author=user), user=user, role=role
    )


def reply_for(member):
    return tree.append(member, "assistant", None)


def test_a_conversation_exists_only_for_its_members(ada, bob, eve):
    hers, his = join(ada, "owner"), join(bob, "owner")
    guest = join(bob, "viewer", hers.conversation)

    for find in (access.membership, access.lock):
        assert [find(each.user, each.conversation_id) for each in (hers, his, guest)] == [hers, his, guest]
        assert refusal(find, ada, his.conversation_id) == NO_CONVERSATION
        assert refusal(find, eve, hers.conversation_id) == NO_CONVERSATION


def test_a_message_exists_only_for_the_members_of_its_conversation(ada, bob):
    hers, his = reply_for(owner := join(ada, "owner")), reply_for(join(bob, "owner"))
    tree.append_task(hers, task := uuid.uuid4())
    join(bob, "viewer", owner.conversation)

    assert [access.visible_message(bob, pk).pk for pk in (hers.pk, his.pk, task)] == [hers.pk, his.pk, task]
    assert refusal(access.visible_message, ada, his.pk) == NO_MESSAGE


def test_what_a_rule_finds_can_be_shown_without_more_queries(ada, django_assert_max_num_queries):
    reply = reply_for(join(ada, "owner"))

    with django_assert_max_num_queries(2):
        member, message = access.membership(ada, reply.conversation_id), access.visible_message(ada, reply.pk)
        assert member.user == member.conversation.title_author == message.author == ada
        assert not hasattr(message, "session")


def test_an_action_stops_if_its_user_was_deactivated_after_the_request_began(ada, bob):
    member = join(ada, "owner")
    User.objects.filter(pk=ada.pk).update(is_active=False)

    assert refusal(access.lock, ada, member.conversation_id) == (401, "This account is no longer active.")


@pytest.mark.postgres
def test_an_action_holds_its_user_and_its_conversation_and_nothing_more(transactional_db, ada, bob):
    hers, his = (join(user, "owner").conversation for user in (ada, bob))

    with transaction.atomic():
        access.lock(ada, hers.pk)

        assert [lock_on(row) for row in (ada, hers, bob, his)] == [HELD, HELD, FREE, FREE]


def test_members_watch_a_reply_unless_its_asker_is_restricted(ada, bob, eve):
    owner = join(ada, "owner")
    hers, his = reply_for(owner).pk, reply_for(join(bob, "viewer", owner.conversation)).pk
    pairs = [(user.pk, reply) for user in (ada, bob, eve) for reply in (hers, his)]
    assert access.may_watch(pairs) == set(pairs[:4])
    assert access.may_watch(pairs[:1]) == set(pairs[:1])

    User.objects.filter(pk=ada.pk).update(restricted=True)
    assert access.may_watch(pairs) == {(ada.pk, hers), (ada.pk, his), (bob.pk, his)}

    owner.delete()
    assert access.may_watch(pairs) == {(bob.pk, his)}


def test_the_check_of_watchers_reads_only_the_replies_in_question(ada, django_assert_max_num_queries):
    watched, _ = (reply_for(join(ada, "owner")).pk for _ in range(2))

    with django_assert_max_num_queries(1) as queries:
        access.may_watch([(ada.pk, watched)])

    with connection.cursor() as cursor:
        assert len(cursor.execute(queries[0]["sql"]).fetchall()) == 1


def test_owners_and_editors_write_unless_they_are_restricted():
    def writing(role, **flags):
        return refusal(access.require_writer, Member(role=role, user=User(**flags)))

    assert (writing("owner"), writing("editor", legal_hold=True)) == (None, None)
    assert writing("viewer") == (403, "You can read this conversation, but not write in it.")
    assert writing("owner", restricted=True) == RESTRICTED


def test_only_the_owner_passes_for_the_owner():
    refused = (403, "Only the conversation's owner can do this.")

    answers = {role: refusal(access.require_owner, Member(role=role)) for role in Member.Role}

    assert answers == {"owner": None, "editor": refused, "viewer": refused}


@pytest.mark.parametrize("role", Member.Role)
def test_whoever_asked_and_the_owner_stop_a_reply(role):
    member = Member(role=role, user=User())
    refused = (403, "Only whoever asked, and the conversation's owner, can stop a reply.")

    assert refusal(access.require_may_stop, member, Message(author=member.user)) is None
    assert refusal(access.require_may_stop, member, Message(author=User())) == (
        None if role == "owner" else refused
    )
