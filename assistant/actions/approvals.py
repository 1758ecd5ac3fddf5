"""Answers to the calls that wait for a person. The log is their only record."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from accounts.models import User
from assistant import catalog
from assistant.tools.approval_scope import check_scope
from assistant.tools.frames import response_frame
from conversations import access, events
from conversations.models import Member
from plumbing.errors import Conflict, DomainError, Forbidden, NotFound
from streams import actions as streams
from streams import log
from streams.conf import hook
from streams.fold import Part
from streams.log import pausing
from streams.log.ending import Ending, end
from streams.models import SessionQuerySet, Status, StreamSession


class Answered(Conflict):
    def __init__(self, message: str = "This request has had a different answer already.") -> None:
        super().__init__("already_answered", message)


@transaction.atomic
def answer_approval(user: User, message: UUID, approval: str, *, approved: bool, reason: str = "") -> None:
    member = access.lock(user, access.visible_message(user, message).conversation_id)
    waits = _waiting().filter(pk=message).locked().exists()
    reply = access.visible_message(user, message)  # as it is now that we hold the locks
    if reply.author_id != user.pk:
        raise Forbidden("Only whoever asked for this reply can answer its requests.")
    access.require_writer(member)
    answers = answers_in(reply.parts or log.fold(message).parts)
    if approval not in answers:
        raise NotFound("There is no such request for approval.")
    if (given := answers.pop(approval)) is None and waits:
        frame = response_frame(approval, approved=approved, reason=reason)
        pausing.append_answer(message, [frame], resume=None not in answers.values())
        events.conversation_changed(reply.conversation_id)
    elif given != approved:
        raise Answered


def answers_in(parts: list[Part]) -> dict[str, bool | None]:
    """For each request; None if it is pending."""
    return {part["approval"]["id"]: part["approval"].get("approved") for part in parts if "approval" in part}


def deny_pending(member: Member) -> None:
    """The asker has moved on. A reply that went on could ask again, and hold up their new message."""
    streams.fence(_waiting().filter(lane=member.conversation.lane, user=member.user_id))


def withdraw_outdated(users: Collection[UUID]) -> None:
    """Ends these users' waiting replies whose model they may no longer use, or whose servers have changed."""
    for stream, user, model in _waiting().values_list("pk", "user", "message__model"):
        if user in users:
            try:
                check_scope(catalog.find(model, user), log.fold(stream))
            except DomainError as error:
                _fail(_waiting(), stream, error)


def expire() -> None:
    """A worker's job."""
    hours = settings.APPROVAL_HOURS
    overdue = _waiting().filter(paused_at__lt=Now() - timedelta(hours=hours))
    expired = DomainError("approval_expired", f"Nobody answered the request for approval in {hours:g} hours.")
    for stream in overdue.ids():
        _fail(overdue, stream, expired)


@transaction.atomic
def _fail(among: SessionQuerySet, stream: UUID, error: DomainError) -> None:
    hook("lock_owner")(stream)
    if among.filter(pk=stream).exists():  # it was not answered meanwhile
        end(stream, Ending.failed(error))


def _waiting() -> SessionQuerySet:
    return StreamSession.objects.unfinished().filter(status=Status.WAITING)
