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
    found = list(Message.with_tasks.filter(pk__in=messages).values_list("conversation", "pk", "author"))
    titled = list(Conversation.objects.filter(pk__in=titles_of).values_list("pk", "title_author"))
    authors = {author for *_, author in found + titled if author}
    with transaction.atomic():
        locked = User.objects.select_for_update(no_key=True).filter(pk__in=authors).order_by("pk")
        if any(user.legal_hold or user.restricted for user in locked):
            raise PrivacyError(
                "Nothing was erased: one of the authors is under a legal hold or a restriction."
            )
        for conversation in sorted({conversation for conversation, *_ in found + titled}):
            access.lock_conversation(conversation)
        for each in Conversation.objects.filter(pk__in={conversation for conversation, *_ in found}):
            _erase_messages(each, messages)
        for _, message, author in found:
            actor.record(Action.ERASE_MESSAGE, author, message=str(message))
        for conversation, title_author in titled:
            for each in Conversation.objects.filter(pk=conversation):
                titles.set_title(each, "", None)
                events.conversation_changed(conversation)
            actor.record(Action.ERASE_TITLE, title_author, conversation=str(conversation))
    for author in authors:
        discard_exports(author)
    scrub()
    return len(found) + len(titled)


def _erase_messages(conversation: Conversation, messages: Collection[UUID]) -> None:
    """A title that was made from one of them goes too, and is made anew from what is left."""
    doomed = list(Message.with_tasks.filter(conversation=conversation, pk__in=messages))
    opening = conversation.messages.filter(role=Message.Role.USER).order_by("position").first()
    tree.remove(conversation, [message.pk for message in doomed])
    after_opening = opening in doomed and opening and opening.author_id == conversation.title_author_id
    if after_opening or conversation.title in map(titles.first_words, doomed):
        titles.replace_title(conversation)
