"""The replies that someone should look at before they share or delete something."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.restriction import is_withheld
from conversations import access, deleting, titles
from conversations.models import Message
from conversations.prose import prose_of
from conversations.readable.markdown import without_marks
from conversations.sources import consent
from conversations.sources.kinds import INSTRUCTIONS, SHARED_INSTRUCTIONS
from plumbing.api import View
from plumbing.fields import IdField
from plumbing.openapi import CURSOR, refusal
from plumbing.serializers import list_of

EXCERPT_FROM = 1000  # characters


class SourcedReplySerializer(serializers.Serializer[Any]):
    """A reply that drew on something outside its conversation."""

    id = serializers.UUIDField()
    conversation = serializers.UUIDField(source="conversation_id")
    title = serializers.SerializerMethodField(help_text="Of its conversation.")
    excerpt = serializers.SerializerMethodField(help_text="Its first words.")
    drew_on = serializers.SerializerMethodField(help_text="`conversations`, `instructions` or both.")

    def get_title(self, reply: Message) -> str:
        return reply.conversation.title_for(self.context["reader"])

    def get_excerpt(self, reply: Message) -> str:
        is_hidden = is_withheld(reply.author, self.context["reader"])
        return "" if is_hidden else titles.shorten(without_marks(prose_of(reply.parts)[:EXCERPT_FROM]))

    def get_drew_on(self, reply: Message) -> list[str]:
        kinds = {row.kind for row in reply.sources.all()} - {SHARED_INSTRUCTIONS}
        return sorted({INSTRUCTIONS if kind == INSTRUCTIONS else "conversations" for kind in kinds})


REPLIES = list_of(SourcedReplySerializer)


class ReplyList(View):
    def respond_with(self, replies: QuerySet[Message]) -> Response:
        rows = replies.select_related("author", "conversation__title_author").prefetch_related("sources")
        return self.respond(REPLIES, self.paginate(rows.defer("text_key"), "created_at"))


class PrivateReplyFilter(serializers.Serializer[None]):
    end = IdField(default=None)


class PrivateReplies(ReplyList):
    @extend_schema(
        "listPrivateReplies",
        tags=["Sharing"],
        parameters=[PrivateReplyFilter, CURSOR],
        responses={200: REPLIES, 403: refusal("`forbidden`: you are not the owner.")},
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """The replies that drew on other conversations or on personal instructions.

        With `end`, only those of the branch that ends there. For the owner.
        """
        access.require_owner(owner := access.membership(self.user, conversation))
        wanted = self.parse(PrivateReplyFilter, request.query_params.dict())
        return self.respond_with(consent.private_replies(owner.conversation, **wanted))


class DerivedFromConversation(ReplyList):
    @extend_schema(
        "listDerivedFromConversation", tags=["Conversations"], parameters=[CURSOR], responses={200: REPLIES}
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """Your replies elsewhere that drew on this conversation."""
        access.membership(self.user, conversation)
        return self.respond_with(deleting.derived_from(self.user, [conversation]))


class DerivedFromMessage(ReplyList):
    @extend_schema("listDerivedFromMessage", tags=["Messages"], parameters=[CURSOR], responses={200: REPLIES})
    def get(self, request: Request, message: UUID) -> Response:
        """Your replies elsewhere that drew on this message, or on the answers to it."""
        ids = deleting.with_answers([access.visible_message(self.user, message).pk])
        return self.respond_with(deleting.derived_from(self.user, ids))
