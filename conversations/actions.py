"""Changes to conversations. Each action owns its transaction, its access check and its event."""

import uuid
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import User
from conversations import access, events, removal, withdrawal
from conversations.models import MEMBERS, Conversation, Member, Message, Removal
from conversations.sources.consent import require_nothing_private
from conversations.sources.records import sources_removed
from conversations.titles import set_title
from plumbing.errors import Conflict, Invalid, NotFound, Unavailable
from plumbing.journal.decisions import decision
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession

CANNOT_DELETE = "This conversation cannot be deleted: a legal hold or a restriction keeps what is in it."


class Preserved(Conflict):
    def __init__(self, message: str = CANNOT_DELETE) -> None:
        super().__init__("preserved", message)


def conversation_id(user: User, key: UUID | str) -> UUID:
    """Derived, so that no key can collide with someone else's conversation, or reveal that it exists."""
    return uuid.uuid5(user.pk, str(key))


@transaction.atomic
def create_conversation(
    user: User, title: str = "", key: UUID | str | None = None, *, temporary: bool = False
) -> tuple[Member, bool]:
    """Also says whether it is new. The same `key` again gives the same conversation."""
    access.lock_user(user)
    access.require_unrestricted(user)
    pk = conversation_id(user, key) if key else uuid.uuid4()
    if key and Conversation.objects.filter(pk=pk).exists():  # the user's lock keeps this true
        if Removal.objects.filter(pk=pk).exists():
            raise Unavailable("unavailable", "This conversation is still being deleted. Try again shortly.")
        return access.membership(user, pk), False
    conversation = Conversation.objects.create(pk=pk, temporary=temporary)
    if title:
        set_title(conversation, title, user.pk, typed=True)
    events.conversation_changed(pk, [user.pk])
    return Member.objects.create(conversation=conversation, user=user, role=Member.Role.OWNER), True


@transaction.atomic
def update_conversation(user: User, conversation: UUID, *, title: str | None = None, **view: Any) -> Member:
    """The title is everyone's; the rest is the member's own view."""
    member = access.lock(user, conversation)
    if title is not None:
        access.require_writer(member)
        if (author := member.conversation.title_author) and author.is_preserved:
            raise Preserved("This title cannot be replaced: a legal hold or a restriction keeps it.")
        set_title(member.conversation, title, user.pk, typed=True)
    if "current" in view and not member.conversation.messages.filter(pk=view["current"]).exists():
        raise Invalid("There is no such message in this conversation.", field="current")
    Member.objects.filter(pk=member.pk).update(**view)
    events.conversation_changed(conversation, [user.pk] if title is None else None)
    return access.membership(user, conversation)


@transaction.atomic
def delete_conversation(user: User, conversation: UUID) -> None:
    access.require_owner(access.lock(user, conversation))
    destroy_conversation(conversation)


@transaction.atomic
def destroy_conversation(conversation: UUID, *, idle_since: datetime | None = None) -> None:
    """For its owner, an administrator or retention. An erasure takes only one person's share of it.

    Nobody can reach it afterwards. A worker removes the rows that do not fit into this transaction.
    """
    access.lock_conversation(conversation)
    check_deletable(conversation)
    if idle_since:
        conversation_expired.record(conversation=conversation, idle_since=idle_since)
    else:
        conversation_deleted.record(conversation=conversation)
    _destroy(conversation)


def _delete_again(conversation: UUID) -> None:
    if Conversation.objects.filter(pk=conversation).exists():
        access.lock_conversation(conversation)
        _destroy(conversation)


conversation_deleted = decision("conversation_deleted")(_delete_again)


@decision("conversation_expired")
def conversation_expired(conversation: UUID, idle_since: datetime) -> None:
    """It may have looked idle only because an older backup was restored first."""
    if not Message.objects.filter(conversation=conversation, created_at__gte=idle_since).exists():
        _delete_again(conversation)


def _destroy(conversation: UUID) -> None:
    streams.fence(StreamSession.objects.filter(lane=str(conversation)))
    events.conversation_removed(conversation, events.members_of(conversation))
    events.deleting_words.send(Conversation, conversation=conversation)
    Member.objects.filter(conversation=conversation).delete()
    if removal.remove_some([conversation]):
        Conversation.objects.filter(pk=conversation).update(title="", title_key="", title_author=None)
        Removal.objects.get_or_create(conversation_id=conversation)
    sources_removed([conversation])
    transaction.on_commit(removal.release_space_if_full, robust=True)
    access_changed()


def check_deletable(conversation: UUID) -> None:
    preserved = User.objects.preserved().values("pk")
    wrote = Message.objects.filter(conversation=conversation, author__in=preserved)
    titled = Conversation.objects.filter(pk=conversation, title_author__in=preserved)
    if wrote.exists() or titled.exists():
        raise Preserved


@transaction.atomic
def share(user: User, conversation: UUID, username: str, role: str, *, confirm: bool = False) -> Member:
    """Adds a member, or changes the role of one."""
    owner = access.lock(user, conversation)
    access.require_owner(owner)
    access.require_unrestricted(owner.user)
    if owner.conversation.temporary:
        raise Invalid("A temporary chat cannot be shared.")
    guest = User.objects.named(username).filter(is_active=True).first()
    if guest is None:
        raise Invalid("There is no user with that name.", field="username")
    if guest == user:
        raise Invalid("You own this conversation already.", field="username")
    if not owner.conversation.members.filter(user=guest).exists():
        _admit_one_more(owner.conversation, confirm=confirm)
    like_owner = {"current_id": owner.current_id, "model_reference": owner.model_reference}
    member, _ = owner.conversation.members.update_or_create(
        user=guest, defaults={"role": role}, create_defaults={"role": role, **like_owner}
    )
    role_given.record(conversation=conversation, user=guest.pk, role=role)
    if role == Member.Role.VIEWER:
        _stop_replies_of(guest.pk, owner.conversation)
    events.conversation_changed(conversation)
    return member


def _admit_one_more(conversation: Conversation, *, confirm: bool) -> None:
    if conversation.members.count() >= MEMBERS:
        raise Invalid(f"A conversation can have {MEMBERS} members.", field="username")
    if not confirm:
        require_nothing_private(conversation)
    Conversation.objects.filter(pk=conversation.pk).update(ever_shared=True)


@transaction.atomic
def hand_over(user: User, conversation: UUID, username: str) -> Member:
    """Makes another member the owner. The former one stays, as an editor."""
    owner = access.lock(user, conversation)
    access.require_owner(owner)
    members = owner.conversation.members
    heir = members.filter(user__in=User.objects.named(username), user__is_active=True).first()
    if heir is None:
        raise Invalid("No member with that name has an active account.", field="username")
    if heir == owner:
        raise Invalid("You own this conversation already.", field="username")
    members.filter(pk=owner.pk).update(role=Member.Role.EDITOR)  # first: there can be only one owner
    heir.role = Member.Role.OWNER
    heir.save(update_fields=["role"])
    role_given.record(conversation=conversation, user=heir.user_id, role=heir.role)
    events.conversation_changed(conversation)
    return heir


@decision("role_given")
def role_given(conversation: UUID, user: UUID, role: str) -> None:
    """A higher role or a new member counts too, since it may reverse a removal."""
    members = Member.objects.filter(conversation=conversation)
    owner = members.filter(role=Member.Role.OWNER).first()
    if owner is None or not User.objects.filter(pk=user, being_erased=False).exists():
        return
    if role == Member.Role.OWNER:
        members.filter(pk=owner.pk).update(role=Member.Role.EDITOR)
    elif owner.user_id == user:  # they handed it to someone whom this database does not have
        return
    joining = {"role": role, "current_id": owner.current_id, "model_reference": owner.model_reference}
    members.update_or_create({"role": role}, joining, conversation_id=conversation, user_id=user)
    Conversation.objects.filter(pk=conversation).update(ever_shared=True)


@decision("member_removed")
def member_removed(conversation: UUID, user: UUID) -> None:
    if found := Conversation.objects.filter(pk=conversation).first():
        withdrawal.leave(user, found)


@transaction.atomic
def remove_member(user: User, conversation: UUID, leaver: UUID) -> None:
    """The owner removes anyone else, and anyone else can leave. What they wrote stays."""
    member = access.lock(user, conversation)
    if leaver != user.pk:
        access.require_owner(member)
    elif member.role == Member.Role.OWNER:
        raise Invalid("The owner cannot leave a conversation: hand it over first, or delete it.")
    if not member.conversation.members.filter(user=leaver).delete()[0]:
        raise NotFound("There is no such member.")
    member_removed.record(conversation=conversation, user=leaver)
    member.conversation.links.filter(creator=leaver).delete()  # or they would open again on a return
    _stop_replies_of(leaver, member.conversation)
    events.conversation_removed(conversation, [leaver])
    events.conversation_changed(conversation)
    access_changed()


def _stop_replies_of(user: UUID, conversation: Conversation) -> None:
    """One that is queued would read what is said later, and run tools in their name."""
    streams.fence(StreamSession.objects.filter(lane=conversation.lane, user=user))


@transaction.atomic
def stop_reply(user: User, message: UUID) -> None:
    reply = access.visible_message(user, message)
    access.require_may_stop(access.membership(user, reply.conversation_id), reply)
    streams.stop(reply.pk)
