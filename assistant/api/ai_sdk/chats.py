"""A client's chat is one of the user's conversations, and its ids are names for our messages."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from assistant.actions import approvals, replies
from assistant.api.ai_sdk import files
from assistant.api.ai_sdk.requests import Answers, Question
from conversations import access, tree
from conversations.actions import conversation_id, create_conversation
from conversations.models import Message, text_of
from plumbing.errors import NotFound
from plumbing.text import clean_text
from streams import log
from streams.models import UNFINISHED, Status, StreamSession

LATEST_MESSAGES = 200
CUT_SHORT = (Status.CANCELED, Status.FAILED)


@dataclass(frozen=True)
class Place:
    """Where in which log a response begins."""

    reply: UUID
    cursor: int = 0


class Chat:
    def __init__(self, user: User, key: str, languages: Sequence[str] = ()) -> None:
        self._user, self._key, self._languages = user, clean_text(key), languages
        self.conversation = conversation_id(user, self._key)

    def send(self, question: Question, model: str | None, *, editing: bool = False) -> Place:
        with files.stored(self._user, question.files, self._languages) as attachments, transaction.atomic():
            create_conversation(self._user, key=self._key)
            is_new_edit = editing and not self._is_retry(question, attachments)
            old = self._make_way_for_edit(question) if is_new_edit else None
            sent = replies.send_message(
                self._user,
                self.conversation,
                question.text,
                client_id=question.id,
                parent=old.parent_id if old else self._parent_of(question),
                replaces=old.pk if old else None,
                model=model,
                files=attachments,
            )
        return Place(sent.reply.pk)

    def regenerate(self, question: Question, model: str | None) -> Place:
        """This is also how the SDK tries again after a send that was refused."""
        asked = self._find(question.id)
        if reply := asked and asked.children.filter(role=Message.Role.ASSISTANT).order_by("position").last():
            return Place(replies.regenerate(self._user, reply.pk, model=model).pk)
        return self.send(question, model)

    def answer_approvals(self, answers: Answers) -> Place:
        """The client has read up to the requests, and must get only what follows them."""
        if (reply := self._find(answers.reply)) is None:
            raise NotFound("There is no such message.")
        with transaction.atomic():
            for answer in answers.given:
                approvals.answer_approval(self._user, reply.pk, **answer)
        return Place(reply.pk, _after_request(reply.pk, answers.given[-1]["approval"]))

    def running(self) -> Place | None:
        live = self._messages().filter(
            pk__in=StreamSession.objects.unfinished().filter(user=self._user).values("pk")
        )
        reply = live.order_by("position").values_list("pk", flat=True).last()
        return Place(reply) if reply else None

    def branch(self) -> list[Message]:
        """The end of the user's current branch, without any reply that is not over."""
        member = self._user.memberships.filter(conversation=self.conversation).first()
        ids = tree.branch_to(member.current, most=LATEST_MESSAGES) if member and member.current else []
        messages = access.visible_messages(self._user).filter(pk__in=ids)
        return list(messages.exclude(session__status__in=UNFINISHED).order_by("position"))

    def _parent_of(self, question: Question) -> UUID | replies.Parent:
        """A client may go back to an earlier reply. One that we never made changes nothing."""
        before = self._find(question.after)
        return before.pk if before and before.role == Message.Role.ASSISTANT else replies.Parent.CURRENT

    def _is_retry(self, question: Question, attachments: list[UUID]) -> bool:
        """An edit has no id of its own, so we know it again by its changing nothing."""
        own = self._messages().filter(author=self._user)
        asked = own.filter(client_id=question.id).first()
        reply = asked and own.filter(parent=asked, role=Message.Role.ASSISTANT).order_by("position").first()
        if not (asked and reply) or StreamSession.objects.filter(pk=reply.pk, status__in=CUT_SHORT).exists():
            return False
        # If the message was never edited there is no edit to retry, and its user wants to go back to it.
        was_edited = own.filter(
            parent=asked.parent_id, role=asked.role, client_id="", position__lt=asked.position
        )
        return (
            text_of(asked.parts).strip() == question.text.strip()
            and (was_edited.exists() or not own.filter(position__gt=reply.position).exists())
            and files.are_those_of(asked, self._user, attachments)
        )

    def _make_way_for_edit(self, question: Question) -> Message | None:
        """The client keeps the id for the new text, so it passes to the new message. Returns the old one."""
        if old := self._find(question.id):
            self._messages().filter(pk=old.pk, author=self._user).update(client_id="")
        return old

    def _find(self, name: str) -> Message | None:
        messages = self._messages().only("role", "parent")
        named = messages.filter(author=self._user, client_id=clean_text(name)).exclude(client_id="")
        with contextlib.suppress(ValueError):
            return named.first() or messages.filter(pk=UUID(name)).first()
        return None

    def _messages(self) -> QuerySet[Message]:
        return Message.objects.filter(conversation=self.conversation, conversation__members__user=self._user)


def _after_request(reply: UUID, approval: str) -> int:
    """The requests of one pause stand together, so this is the end of their run."""
    cursor, found = 0, False
    for batch in log.read_all(reply):
        for frame in batch.frames():
            if found and frame["type"] != "tool-approval-request":
                return cursor
            cursor, found = cursor + 1, found or frame.get("approvalId") == approval
    return cursor
