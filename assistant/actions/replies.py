"""Asking for a reply. These only store: a worker calls the model, after the commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from accounts import restriction
from accounts.models import User
from assistant import catalog
from assistant.actions import approvals
from assistant.actions.finished_steps import finished_steps, opening_frames
from assistant.catalog.available import AvailableModel
from assistant.history.questions import readable_question
from assistant.metering import budgets
from conversations import access, branches, events, titles, tree
from conversations.attachments import actions as attachments
from conversations.attachments import reply_files
from conversations.models import Attachment, Conversation, Member, Message, text_of
from conversations.sources import records
from conversations.storage import quota
from plumbing.errors import Forbidden, Invalid
from providers.prompt import Request
from streams import actions as streams
from streams.models import StreamSession


class Parent(Enum):
    CURRENT = "current"


@dataclass(frozen=True)
class Sent:
    message: Message
    reply: Message
    created: bool


@transaction.atomic
def send_message(
    user: User,
    conversation: UUID,
    text: str,
    *,
    client_id: object = "",
    parent: UUID | Parent | None = Parent.CURRENT,
    after: UUID | None = None,
    replaces: UUID | None = None,
    model: str | None = None,
    files: Sequence[UUID] = (),
    time_budget: float | None = None,
) -> Sent:
    """`replaces` is the message that this is an edit of. `after` is the last one that the sender saw."""
    member = access.lock(user, conversation)
    access.require_writer(member)
    if client_id and (earlier := _sent_before(member, str(client_id))):
        return earlier
    start = branches.end_after(member, after) if after else _find_parent(member, parent)
    approvals.deny_pending(member)
    if replaces:
        _stop_own_replies_below(member, replaces)
    chosen = catalog.choose(user.pk, model, member.model_reference)
    attached = attachments.claim_attachments(user, files)
    _check_question(user, text, attached, chosen)
    parts = [*map(attachments.part_of, attached), *([{"type": "text", "text": text}] if text.strip() else [])]
    message = tree.append(member, Message.Role.USER, start, parts=parts, client_id=str(client_id))
    attachments.attach(message, attached)
    Message.session.related.set_cached_value(message, None)  # it has none, so showing it need not ask
    if not member.conversation.title:
        titles.title_after(member.conversation, message)
    _keep_pick(member, chosen, was_named=bool(model))
    reply = _queue_reply(
        member, message.pk, chosen, moving_from=start, time_budget=time_budget, position=message.position + 1
    )
    events.messages_created(message, reply)
    return Sent(message, reply, created=True)


@transaction.atomic
def regenerate(user: User, message: UUID, *, model: str | None = None) -> Message:
    old = access.visible_message(user, message)
    member = access.lock(user, old.conversation_id)
    access.require_writer(member)
    old = access.visible_message(user, message)  # as it is now that we hold the lock
    question = Message.objects.filter(children=old, role=Message.Role.USER).defer("text_key").first()
    if old.role != Message.Role.ASSISTANT or question is None:
        raise Invalid("Only a reply to a message can be regenerated.")
    if restriction.is_withheld(question.author):
        raise Forbidden("The message that this replies to is withheld at present.")
    if live := StreamSession.objects.unfinished().filter(pk=old.pk):
        access.require_may_stop(member, old)
        streams.fence(live)
    approvals.deny_pending(member)
    _stop_own_replies_below(member, old.pk)
    chosen = catalog.choose(user.pk, model, member.model_reference)
    _check_question(
        user, text_of(question.parts), list(Attachment.objects.described().filter(message=question)), chosen
    )
    steps = finished_steps(old, chosen)
    if steps and old.author_id != user.pk:
        raise Forbidden(
            "This reply had used tools, so only whoever asked for it can retry it. Write a message instead."
        )
    reply = _queue_reply(member, question.pk, chosen, moving_from=old.pk, time_budget=old.time_budget)
    if steps:
        reply_files.carry_over(old, reply, [part for step in steps for part in step])
        records.inherit(reply, old)
        streams.begin_with(reply.pk, opening_frames(reply.pk, chosen, steps))
    events.messages_created(reply)
    return reply


def _check_question(user: User, text: str, files: Sequence[Attachment], model: AvailableModel) -> None:
    """Refuses what cannot be answered whatever the history is, while the sender still has their draft."""
    question = readable_question(text, files, model)
    quota.require_room(user.pk, len(text.encode()))
    budgets.check_affordable(user.pk, model, Request((question.outline(),)), question.quoted_bytes)


def _stop_own_replies_below(member: Member, message: UUID) -> None:
    """They go out of sight with that message, and the new reply would wait for them."""
    own = StreamSession.objects.unfinished().filter(lane=member.conversation.lane, user=member.user_id)
    replies = Message.objects.filter(pk__in=own.values("pk")).only("pk")
    streams.fence(own.filter(pk__in=[reply.pk for reply in replies if tree.is_below(reply, message)]))


def _keep_pick(member: Member, model: AvailableModel, *, was_named: bool) -> None:
    """Members who have no model here yet get this one too, since the history has gone to it already."""
    if member.model_reference != model.reference:
        member.conversation.members.filter(Q(pk=member.pk) | Q(model_reference="")).update(
            model_reference=model.reference
        )
    if was_named and member.conversation.model != model.id:
        Conversation.objects.filter(pk=member.conversation_id).update(model=model.id)


def _sent_before(member: Member, client_id: str) -> Sent | None:
    mine = member.conversation.messages.filter(author=member.user).order_by("position")
    message = mine.filter(client_id=client_id).exclude(client_id="").first()  # the index is a partial one
    if message is None:
        return None
    reply = mine.filter(parent=message, role=Message.Role.ASSISTANT).first()
    if reply is None:
        raise Invalid("This message was sent before, and its reply has been deleted.", field="id")
    return Sent(message, reply, created=False)


def _find_parent(member: Member, parent: UUID | Parent | None) -> UUID | None:
    if parent is Parent.CURRENT:
        return member.current_id
    if parent and not member.conversation.messages.filter(pk=parent).exists():
        raise Invalid("There is no such message in this conversation.", field="parent")
    return parent


def _queue_reply(
    member: Member, parent: UUID, model: AvailableModel, *, moving_from: UUID | None, **fields: Any
) -> Message:
    reply = tree.append(member, Message.Role.ASSISTANT, parent, model=model.reference, **fields)
    tree.move_on(member, moving_from, reply)
    reply.session = streams.open_session(reply.pk, member.user_id, member.conversation.lane)
    return reply
