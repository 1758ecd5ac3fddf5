from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, actions, deleting, search
from conversations.api.messages import Deletion
from conversations.models import TITLE_CHARACTERS, Member
from conversations.search.api import with_hits
from conversations.serializers import ConversationSerializer, conversations_of
from plumbing.api import View
from plumbing.fields import FlagField, IdField, TextField
from plumbing.openapi import CURSOR, PRESERVED
from plumbing.serializers import list_of


class ConversationFilter(serializers.Serializer[None]):
    q = TextField(max_length=1000, allow_blank=True, default="")
    archived = serializers.BooleanField(allow_null=True, default=None)
    pinned = serializers.BooleanField(allow_null=True, default=None)


class NewConversation(serializers.Serializer[None]):
    id = IdField(required=False, source="key")
    temporary = FlagField(required=False)
    title = TextField(max_length=TITLE_CHARACTERS, allow_blank=True, required=False)


class ConversationChanges(serializers.Serializer[None]):
    title = TextField(max_length=TITLE_CHARACTERS, allow_blank=True, required=False)
    current = IdField(required=False)
    pinned = FlagField(required=False)
    archived = FlagField(required=False)
    unread = FlagField(required=False)


class ConversationView(View):
    def respond_with(self, member: Member, status: int = 200) -> Response:
        [conversation] = conversations_of([member])
        return self.respond(ConversationSerializer, conversation, status)


class ConversationList(ConversationView):
    @extend_schema(
        "listConversations",
        tags=["Conversations"],
        parameters=[ConversationFilter, CURSOR],
        responses={200: list_of(ConversationSerializer)},
    )
    def get(self, request: Request) -> Response:
        """Your conversations, latest first.

        `q` searches titles and text, in the archive too.
        """
        wanted = self.parse(ConversationFilter, request.query_params.dict())
        members = self.user.memberships.filter(conversation__temporary=False)
        members = members.select_related("conversation__title_author")
        if wanted["archived"] is not None or not wanted["q"]:  # a search looks in the archive too
            members = members.filter(archived=bool(wanted["archived"]))
        if wanted["pinned"] is not None:
            members = members.filter(pinned=wanted["pinned"])
        if query := wanted["q"]:
            members = search.matching(members, query)
        page = self.paginate(members, "-updated_at")
        page["results"] = with_hits(page["results"], query) if query else conversations_of(page["results"])
        return self.respond(list_of(ConversationSerializer), page)

    @extend_schema(
        "createConversation",
        tags=["Conversations"],
        request=NewConversation,
        responses={201: ConversationSerializer, 200: ConversationSerializer},
    )
    def post(self, request: Request) -> Response:
        """Start a conversation.

        With the same `id` again, the answer is 200 and the same conversation.
        """
        member, created = actions.create_conversation(self.user, **self.parse(NewConversation))
        return self.respond_with(member, 201 if created else 200)


class ConversationDetail(ConversationView):
    @extend_schema("getConversation", tags=["Conversations"], responses={200: ConversationSerializer})
    def get(self, request: Request, conversation: UUID) -> Response:
        """A conversation."""
        return self.respond_with(access.membership(self.user, conversation))

    @extend_schema(
        "updateConversation",
        tags=["Conversations"],
        request=ConversationChanges,
        responses={200: ConversationSerializer, 409: PRESERVED},
    )
    def patch(self, request: Request, conversation: UUID) -> Response:
        """Change its title, or your view of it.

        A viewer cannot set `title`.
        """
        member = actions.update_conversation(self.user, conversation, **self.parse(ConversationChanges))
        return self.respond_with(member)

    @extend_schema(
        "deleteConversation",
        tags=["Conversations"],
        parameters=[Deletion],
        responses={204: None, 409: PRESERVED},
    )
    def delete(self, request: Request, conversation: UUID) -> Response:
        """Delete it for everyone.

        For the owner.
        """
        wanted = self.parse(Deletion, request.query_params.dict())
        deleting.delete_conversation(self.user, conversation, **wanted)
        return Response(status=204)
