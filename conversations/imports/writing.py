"""Adds what is new in one piece of a conversation. The caller holds the user's lock."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from conversations import access, events
from conversations.imports.destination import is_private
from conversations.imports.pieces import Piece, Target
from conversations.imports.summary import Reason, Skipped, Summary
from conversations.models import Conversation, Member, Message, ReplySource
from conversations.search import search_key
from conversations.sources.kinds import BEFORE_IMPORT


def write(piece: Piece, user: User, summary: Summary) -> None:
    target = piece.target
    if target.is_here:
        summary.already_here += len(piece.messages)
        return
    if target.is_skipped:
        return
    access.lock_conversation(target.pk)
    if member := user.memberships.filter(conversation=target.pk).first():
        _extend(member, piece, user, summary)
    elif reason := _objection(piece):
        _skip(target, reason, summary)
    else:
        _create(piece, user, summary)
    if piece.is_first and not target.is_skipped:
        summary.leave_out(target.chat.left_out)


def _objection(piece: Piece) -> Reason | None:
    target = piece.target
    if target.chat.temporary:
        return Reason.TEMPORARY
    if settings.RETENTION_DAYS and target.ended < timezone.now() - timedelta(days=settings.RETENTION_DAYS):
        return Reason.EXPIRED
    if not piece.is_first or Conversation.objects.filter(pk=target.pk).exists():
        return Reason.INTERRUPTED
    return None


def _skip(target: Target, reason: Reason, summary: Summary) -> None:
    target.is_skipped = True
    summary.skip(Skipped(target.title, reason))


def _create(piece: Piece, user: User, summary: Summary) -> None:
    target, chat = piece.target, piece.target.chat
    titled = {"title": target.title, "title_key": search_key(target.title)}
    Conversation.objects.create(
        pk=target.pk, title_author=user if target.title else None, created_at=target.began, **titled
    )
    member = Member(conversation_id=target.pk, user=user, role=Member.Role.OWNER, updated_at=target.ended)
    member.pinned, member.archived = chat.pinned, chat.archived
    _append(member, piece.messages, target, after=0)
    summary.conversations += 1
    if target.is_copy:
        summary.copies += 1
    summary.messages += len(piece.messages)


def _extend(member: Member, piece: Piece, user: User, summary: Summary) -> None:
    own = {message.pk for message in piece.messages}
    parents = {message.parent_id for message in piece.messages if message.parent_id}
    known = set(Message.with_tasks.filter(pk__in=own | parents).values_list("pk", flat=True))
    new = [message for message in piece.messages if message.pk not in known]
    summary.already_here += len(piece.messages) - len(new)
    if not new:
        return
    if not is_private(member.conversation_id, user):  # it was when it was chosen, before the lock
        _skip(piece.target, Reason.INTERRUPTED, summary)
        return
    summary.messages += len(new)
    for message in new:
        if message.parent_id not in known and message.parent_id not in own:  # erased meanwhile
            message.parent_id = None
    last = Message.with_tasks.filter(conversation=member.conversation_id).aggregate(
        at=Max("position", default=0)
    )
    member.updated_at = max(member.updated_at, piece.target.ended)
    _append(member, new, piece.target, after=last["at"])
    events.messages_changed(member.conversation_id)
    events.conversation_changed(member.conversation_id)


def _append(member: Member, messages: list[Message], target: Target, after: int) -> None:
    """The member follows the export's current branch, unless they have gone another way here."""
    for position, message in enumerate(messages, after + 1):
        message.position = position
        if message.pk in target.branch and message.parent_id == member.current_id:
            member.current_id = message.pk
    Message.objects.bulk_create(messages)
    member.save()
    if target.chat.holds_recall:
        Conversation.objects.filter(pk=target.pk).update(holds_recall=True)
        replies = [message for message in messages if message.role == Message.Role.ASSISTANT]
        ReplySource.objects.bulk_create(
            ReplySource(reply=reply, kind=BEFORE_IMPORT, source_id=reply.pk) for reply in replies
        )
