"""Erasing single messages and titles, such as those that name someone who asked to be forgotten."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from accounts.models import User
from conversations import access, deleting, titles
from conversations.models import Conversation, Message
from privacy.audit import Action, Actor
from privacy.erasure.scrub import request_scrub
from privacy.errors import PrivacyError
from privacy.export.queue import discard_exports


def erase_content(actor: Actor, *, messages: Collection[UUID] = (), titles_of: Collection[UUID] = ()) -> int:
    """Returns how many were erased. If any of them must be kept, none is."""
    found = [
        *Message.with_tasks.filter(pk__in=messages).values_list("conversation", "author"),
        *Conversation.objects.filter(pk__in=titles_of).values_list("pk", "title_author"),
    ]
    authors = {author for _, author in found if author}
    with transaction.atomic():
        _check_erasable(authors)
        for pk in sorted({conversation for conversation, _ in found}):
            access.lock_conversation(pk)
            if conversation := Conversation.objects.filter(pk=pk).first():
                if pk in titles_of:
                    _erase_title(actor, conversation)
                _erase_messages(actor, conversation, messages)
        request_scrub()
    for author in authors:
        discard_exports(author)
    return len(found)


def _check_erasable(authors: set[UUID]) -> None:
    """Locks them, so that no hold is placed meanwhile."""
    locked = User.objects.select_for_update(no_key=True).filter(pk__in=authors).order_by("pk")
    if any(user.is_preserved for user in locked):
        raise PrivacyError("Nothing was erased: one of the authors is under a legal hold or a restriction.")


def _erase_title(actor: Actor, conversation: Conversation) -> None:
    actor.record(Action.ERASE_TITLE, conversation.title_author_id, conversation=str(conversation.pk))
    titles.clear_title(conversation)


def _erase_messages(actor: Actor, conversation: Conversation, messages: Collection[UUID]) -> None:
    doomed = dict(
        Message.with_tasks.filter(conversation=conversation, pk__in=messages).values_list("pk", "author")
    )
    for message, author in doomed.items():
        actor.record(Action.ERASE_MESSAGE, author, message=str(message))
    deleting.remove_messages(conversation, list(doomed))
