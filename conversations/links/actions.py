"""Making and revoking read-only links, which only a conversation's owner may do."""

import secrets
from uuid import UUID

from django.db import transaction

from accounts.models import Token, User
from conversations import access, events
from conversations.models import Link, LinkPolicy, Member, Message
from conversations.sources.consent import require_nothing_private
from plumbing.errors import Forbidden, Invalid, NotFound

LINKS = 50  # to one conversation


@transaction.atomic
def create_link(
    user: User, conversation: UUID, message: UUID | None = None, *, confirm: bool = False
) -> tuple[Link, str]:
    """Also returns the token, which cannot be had again."""
    owner = access.lock(user, conversation)
    _require_may_link(owner)
    end, token = _end(owner, message), secrets.token_urlsafe(32)
    if not confirm:
        require_nothing_private(owner.conversation, end.pk)
    link = owner.conversation.links.create(creator=user, message=end, digest=Token.hash(token))
    events.conversation_changed(conversation, [user.pk])
    return link, token


def _require_may_link(member: Member) -> None:
    access.require_owner(member)
    access.require_unrestricted(member.user)
    if not LinkPolicy.load().allowed:
        raise Forbidden("An administrator has turned links off.")
    if member.conversation.temporary:
        raise Invalid("A temporary chat cannot be shared.")
    if member.conversation.links.count() >= LINKS:
        raise Invalid(f"A conversation can have {LINKS} links. Revoke one first.")


def _end(owner: Member, message: UUID | None) -> Message:
    if not (wanted := message or owner.current_id):
        raise Invalid("This conversation has no message to show yet.")
    if end := owner.conversation.messages.filter(pk=wanted).only("pk").first():
        return end
    raise Invalid("There is no such message in this conversation.", field="message")


@transaction.atomic
def revoke_link(user: User, conversation: UUID, link: UUID) -> None:
    owner = access.lock(user, conversation)
    access.require_owner(owner)
    if not owner.conversation.links.filter(pk=link).delete()[0]:
        raise NotFound("There is no such link.")
    events.conversation_changed(conversation, [user.pk])
