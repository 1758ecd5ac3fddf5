"""Answers to the calls that wait for a person. The log is their only record."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import APIException, NotFound, PermissionDenied

from accounts.models import User
from assistant import catalog
from assistant.offers import Offer
from assistant.tools.frames import response_frame
from assistant.tools.mcp import pool
from assistant.tools.mcp.listing import prefix_of
from conversations import access, events
from conversations.models import Member
from streams import actions as streams
from streams import log, pausing
from streams.conf import hook
from streams.ending import Ending, end
from streams.errors import StreamError
from streams.fold import Fold, Part
from streams.fold_tools import awaits_result
from streams.models import SessionQuerySet, Status, StreamSession

SCOPE = "approvalScope"  # in a reply's metadata


class Answered(APIException):
    status_code = 409
    default_code = "already_answered"
    default_detail = "This request has had a different answer already."


@transaction.atomic
def answer(user: User, message: UUID, approval: str, *, approved: bool, reason: str = "") -> None:
    member = access.lock(user, access.visible_message(user, message).conversation_id)
    waits = _waiting().filter(pk=message).locked().exists()
    reply = access.visible_message(user, message)  # as it is now that we hold the locks
    if reply.author_id != user.pk:
        raise PermissionDenied("Only whoever asked for this reply can answer its requests.")
    access.require_writer(member)
    answers = answers_in(reply.parts or log.fold(message).parts)
    if approval not in answers:
        raise NotFound("There is no such request for approval.")
    if (given := answers.pop(approval)) is None and waits:
        frame = response_frame(approval, approved=approved, reason=reason)
        pausing.answer(message, [frame], resume=None not in answers.values())
        events.conversation_changed(reply.conversation_id)
    elif given != approved:
        raise Answered


def answers_in(parts: list[Part]) -> dict[str, bool | None]:
    """For each request; None if it is pending."""
    return {part["approval"]["id"]: part["approval"].get("approved") for part in parts if "approval" in part}


def deny_pending(member: Member) -> None:
    """The asker has moved on. A reply that went on could ask again, and hold up their new message."""
    streams.fence(_waiting().filter(lane=member.conversation.lane, user=member.user_id))


def scope_of(offer: Offer, parts: list[Part]) -> str:
    """A digest of where an approval sends things: the servers of the reply's tools, and that of its model."""
    called = {part.get("toolName", "") for part in parts}
    servers = [
        (server.name, server.url, server.command, server.args)
        for server, _ in pool.configured()
        if any(name.startswith(prefix_of(server.name)) for name in called)
    ]
    model = (offer.provider.name, offer.provider.options.base_url, offer.provider.model)
    return salted_hmac(SCOPE, repr((model, servers)), algorithm="sha256").hexdigest()[:16]


def check_scope(offer: Offer, fold: Fold) -> None:
    """Whoever approves has agreed to the servers as they were when they were asked."""
    is_pending = any("approval" in part and awaits_result(part) for part in fold.parts)
    if is_pending and SCOPE in fold.metadata and fold.metadata[SCOPE] != scope_of(offer, fold.parts):
        raise StreamError(
            "approval_withdrawn",
            "The server of the model or of a tool was changed while this waited for approval, "
            "so the call was not made.",
        )


def withdraw_outdated(users: Collection[UUID]) -> None:
    """Ends these users' waiting replies whose model they may no longer use, or whose servers have changed."""
    for stream, user, model in _waiting().values_list("pk", "user", "message__model"):
        if user in users:
            try:
                check_scope(catalog.find(model, user), log.fold(stream))
            except StreamError as error:
                _fail(_waiting(), stream, error)


def expire() -> None:
    """A worker's job."""
    hours = settings.APPROVAL_HOURS
    overdue = _waiting().filter(paused_at__lt=Now() - timedelta(hours=hours))
    expired = StreamError("approval_expired", f"Nobody answered the request for approval in {hours:g} hours.")
    for stream in overdue.ids():
        _fail(overdue, stream, expired)


@transaction.atomic
def _fail(among: SessionQuerySet, stream: UUID, error: StreamError) -> None:
    hook("lock_owner")(stream)
    if among.filter(pk=stream).exists():  # it was not answered meanwhile
        end(stream, Ending.failed(error))


def _waiting() -> SessionQuerySet:
    return StreamSession.objects.unfinished().filter(status=Status.WAITING)
