"""Takes a person out of conversations, and leaves what others wrote readable."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations import access, events, titles, tree
from conversations.models import Conversation, Member, Message
from plumbing.database import give_way
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession

# How much goes in one transaction, so that live replies keep flowing.
MESSAGES_AT_ONCE = 200
SHORT_ONES_AT_ONCE, SHORT_MESSAGES = 10, 100


def took_part(user: UUID) -> Q:
    member = Member.objects.filter(user=user).values("conversation")
    author = Message.objects.filter(author=user).values("conversation")
    return Q(pk__in=member) | Q(pk__in=author)


def withdraw(user: UUID) -> None:
    """Each transaction leaves a whole conversation, so a crash may come between any two."""
    theirs = Conversation.objects.filter(took_part(user) | Q(title_author=user))
    short = list(_short_and_private(user, theirs).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(short), SHORT_ONES_AT_ONCE):
        _delete_whole(short[start : start + SHORT_ONES_AT_ONCE])
        give_way()
    for conversation in list(theirs.values_list("pk", flat=True)):
        while _withdraw_some(user, conversation):
            give_way()


def _short_and_private(user: UUID, conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """Most are. They stay so, since only the user could add to one, and their account is closed."""
    guests = Member.objects.filter(conversation=OuterRef("pk")).exclude(user=user)
    obstacles = Message.with_tasks.filter(
        ~Q(author=user) | Q(position__gt=SHORT_MESSAGES), conversation=OuterRef("pk")
    )
    return conversations.filter(
        ~Exists(guests), ~Exists(obstacles), Q(title_author=user) | Q(title_author=None)
    )


@transaction.atomic
def _delete_whole(conversations: list[UUID]) -> None:
    for conversation in conversations:
        access.lock_conversation(conversation)
    streams.before_deleting(StreamSession.objects.filter(message__conversation__in=conversations))
    Conversation.objects.filter(pk__in=conversations).delete()


@transaction.atomic
def _withdraw_some(user: UUID, pk: UUID) -> bool:
    """Returns whether there may be more."""
    access.lock_conversation(pk)
    conversation = Conversation.objects.filter(pk=pk).first()
    if conversation is None:
        return False
    _leave(user, conversation)
    if conversation.title_author_id == user:
        titles.clear_title(conversation)
    latest = conversation.messages.filter(author=user).order_by("-position")
    doomed = list(latest.values_list("pk", flat=True)[:MESSAGES_AT_ONCE])
    tree.remove(conversation, doomed)
    if not (conversation.title_author_id or conversation.members.exists() or conversation.messages.exists()):
        conversation.delete()
    return len(doomed) == MESSAGES_AT_ONCE


def _leave(user: UUID, conversation: Conversation) -> None:
    members = conversation.members
    if not members.filter(user=user).delete()[0]:
        return
    # An editor comes before a viewer, in the alphabet too.
    heir = members.order_by("-user__is_active", "role", "joined_at").first()
    if heir and not members.filter(role=Member.Role.OWNER).exists():
        members.filter(pk=heir.pk).update(role=Member.Role.OWNER)
    events.conversation_changed(conversation.pk)
    access_changed()
