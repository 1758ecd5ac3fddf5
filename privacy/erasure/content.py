"""Erasing single messages and titles, such as those that name someone who asked to be forgotten."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from accounts.models import User
from conversations import access, events, titles, tree
from conversations.models import Conversation, Message
from privacy.audit import Action, Actor
from privacy.erasure.scrub import scrub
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
    for author in authors:
        discard_exports(author)
    scrub()
    return len(found)


def _check_erasable(authors: set[UUID]) -> None:
    """Locks them, so that no hold is placed meanwhile."""
    locked = User.objects.select_for_update(no_key=True).filter(pk__in=authors).order_by("pk")
    if any(user.is_preserved for user in locked):
        raise PrivacyError("Nothing was erased: one of the authors is under a legal hold or a restriction.")


def _erase_title(actor: Actor, conversation: Conversation) -> None:
    actor.record(Action.ERASE_TITLE, conversation.title_author_id, conversation=str(conversation.pk))
    titles.set_title(conversation, "", None)
    events.conversation_changed(conversation.pk)


def _erase_messages(actor: Actor, conversation: Conversation, messages: Collection[UUID]) -> None:
    """A title that was made from one of them goes too, and is made anew from what is left."""
    doomed = list(Message.with_tasks.filter(conversation=conversation, pk__in=messages))
    title_goes = any(_may_have_given_title(message, conversation) for message in doomed)
    for message in doomed:
        actor.record(Action.ERASE_MESSAGE, message.author_id, message=str(message.pk))
    tree.remove(conversation, [message.pk for message in doomed])
    if title_goes:
        titles.replace_title(conversation)


def _may_have_given_title(message: Message, conversation: Conversation) -> bool:
    """A model makes a title from the opening question, in words of its own."""
    if message.author_id != conversation.title_author_id:
        return False
    opening = conversation.messages.filter(role=Message.Role.USER).order_by("position").first()
    return message == opening or titles.first_words(message) == conversation.title
