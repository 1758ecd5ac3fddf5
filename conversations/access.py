"""Who may see and do what. What someone may not see does not exist for them."""

from collections.abc import Collection
from uuid import UUID

from django.db import connection
from django.db.models import F, QuerySet

from accounts import restriction
from accounts.models import User
from conversations.models import Conversation, Member, Message
from plumbing.errors import Forbidden, NotFound, SignedOut


def membership(user: User, conversation: UUID) -> Member:
    members = Member.objects.select_related("conversation__title_author", "user")
    if member := members.filter(user=user, conversation=conversation).first():
        return member
    raise NotFound("There is no such conversation.")


def lock_user(user: User) -> None:
    """Actions lock in one order: user, conversation, session."""
    if not User.objects.select_for_update(no_key=True).filter(pk=user.pk, is_active=True).values_list("pk"):
        raise SignedOut("This account is no longer active.")


def lock_conversation(conversation: UUID) -> None:
    if connection.features.has_select_for_update:  # on SQLite, the transaction has locked everything
        list(Conversation.objects.select_for_update(no_key=True).filter(pk=conversation).values_list("pk"))


def lock(user: User, conversation: UUID) -> Member:
    """Begins an action. The membership that it returns stays true until the transaction ends."""
    lock_user(user)
    lock_conversation(conversation)
    return membership(user, conversation)


def visible_messages(user: User) -> QuerySet[Message]:
    return Message.with_tasks.filter(conversation__members__user=user).select_related("session", "author")


def visible_message(user: User, message: UUID) -> Message:
    if found := visible_messages(user).filter(pk=message).first():
        return found
    raise NotFound("There is no such message.")


def may_watch(pairs: Collection[tuple[UUID, UUID]]) -> set[tuple[UUID, UUID]]:
    """The access rule of `streams`: of these (user, reply) pairs, those where the user is a member."""
    replies = Message.with_tasks.filter(pk__in={reply for _, reply in pairs})
    readers = restriction.readable("author", by=F("conversation__members__user"))
    return set(replies.filter(readers).values_list("conversation__members__user", "pk")).intersection(pairs)


def require_unrestricted(user: User) -> None:
    if restriction.applies_to(user):
        raise Forbidden("The use of your data is restricted, so nothing can be written until that is lifted.")


def require_writer(member: Member) -> None:
    require_unrestricted(member.user)
    if member.role == Member.Role.VIEWER:
        raise Forbidden("You can read this conversation, but not write in it.")


def require_owner(member: Member) -> None:
    if member.role != Member.Role.OWNER:
        raise Forbidden("Only the conversation's owner can do this.")


def require_may_stop(member: Member, reply: Message) -> None:
    if member.role != Member.Role.OWNER and reply.author_id != member.user_id:
        raise Forbidden("Only whoever asked, and the conversation's owner, can stop a reply.")
