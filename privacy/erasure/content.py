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
    found = list(Message.objects.filter(pk__in=messages).values_list("conversation", "pk", "author"))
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
        for conversation, message, author in found:
            _erase_message(conversation, message, author)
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


def _erase_message(pk: UUID, message: UUID, author: UUID) -> None:
    for conversation in Conversation.objects.filter(pk=pk):
        opening = conversation.messages.order_by("position").values_list("pk", flat=True).first()
        tree.remove(conversation, [message])
        if message == opening and conversation.title_author_id == author:  # the title was made from it
            titles.replace_title(conversation)
