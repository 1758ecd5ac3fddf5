"""Deleting single messages, and the replies that were made from something that is deleted."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from conversations import access, actions, branches, events, titles, tree
from conversations.models import Conversation, Message
from conversations.sources.records import made_from
from plumbing.database import give_way
from plumbing.errors import Forbidden, Invalid

CANNOT_DELETE = "This message cannot be deleted: a legal hold or a restriction keeps it, or an answer to it."
REPLIES_AT_ONCE = 100


def delete_conversation(user: User, conversation: UUID, *, derived: bool = False) -> None:
    """With `derived`, the user's replies that drew on it go too."""
    actions.delete_conversation(user, conversation)
    if derived:
        delete_derived(user, [conversation])


def delete_message(user: User, message: UUID, *, derived: bool = False) -> None:
    """One's own message with the answers to it, or a reply that one asked for. What came later stays."""
    with transaction.atomic():
        member = access.lock(user, access.visible_message(user, message).conversation_id)
        found = access.visible_message(user, message)  # as it is now that we hold the lock
        if found.author_id != user.pk:
            raise Forbidden("Only whoever wrote a message, or asked for a reply, can delete it.")
        if found.caller_id:
            raise Invalid("A sub-agent's reply can be deleted only with the reply that started it.")
        doomed = with_answers([message])
        if Message.objects.filter(pk__in=doomed, author__in=User.objects.preserved()).exists():
            raise actions.Preserved(CANNOT_DELETE)
        remove_messages(member.conversation, doomed)
    if derived:
        delete_derived(user, doomed)


def with_answers(messages: Collection[UUID]) -> list[UUID]:
    """These, and every version of the model's direct answer to those that a person wrote."""
    # A reply below a gap answered a message that is gone, and not the one that is now above it.
    is_answer = Q(parent__in=messages, parent__role=Message.Role.USER, role=Message.Role.ASSISTANT)
    answers = Message.objects.filter(is_answer, removed_before=None)
    return list({*messages, *answers.values_list("pk", flat=True)})


def derived_from(user: User, sources: Collection[UUID]) -> QuerySet[Message]:
    return made_from(sources).filter(author=user, conversation__members__user=user)


def delete_derived(user: User, sources: Collection[UUID]) -> None:
    """In short transactions, since there may be thousands. A hold that is placed meanwhile keeps the rest."""
    deletable = derived_from(user, sources).exclude(author__in=User.objects.preserved())
    while batch := list(deletable.values_list("conversation", "pk")[:REPLIES_AT_ONCE]):
        for pk, doomed in _grouped(batch).items():
            with transaction.atomic():
                access.lock_conversation(pk)
                if conversation := Conversation.objects.filter(pk=pk).first():
                    remove_messages(conversation, doomed)
        give_way()


def _grouped(pairs: Iterable[tuple[UUID, UUID]]) -> dict[UUID, list[UUID]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def remove_messages(conversation: Conversation, doomed: Collection[UUID]) -> None:
    """Also takes a title that was made from one of them. The caller holds the conversation's lock."""
    if titles.may_come_from(conversation, doomed):
        titles.clear_title(conversation)
    displaced = list(conversation.members.filter(current__in=doomed).values_list("pk", flat=True))
    tree.remove(conversation, doomed)
    # Otherwise their branch would stop short of another version of what was deleted.
    for member in conversation.members.filter(pk__in=displaced).select_related("current"):
        if member.current:
            member.current_id = branches.newest_leaf_below(member.current)
            member.save(update_fields=["current"])
    events.conversation_changed(conversation.pk)
