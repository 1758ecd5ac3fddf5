from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, actions, search
from conversations.models import Member
from conversations.search.api import with_hits
from conversations.serializers import (
    ConversationChanges,
    ConversationFilter,
    ConversationSerializer,
    NewConversation,
)
from plumbing.api import View


def _respond(member: Member, status: int = 200) -> Response:
    return Response(ConversationSerializer.of([member])[0], status)


class ConversationList(View):
    def get(self, request: Request) -> Response:
        wanted = self.parse(ConversationFilter, request.query_params.dict())
        members = self.user.memberships.filter(conversation__temporary=False)
        members = members.select_related("conversation__title_author")
        if wanted["archived"] is not None or not wanted["q"]:  # a search looks in the archive too
            members = members.filter(archived=bool(wanted["archived"]))
        if wanted["pinned"] is not None:
            members = members.filter(pinned=wanted["pinned"])
        if query := wanted["q"]:
            found = search.matching(members, query)
            return self.listing(found, "-updated_at", lambda page: with_hits(page, query))
        return self.listing(members, "-updated_at", ConversationSerializer.of)

    def post(self, request: Request) -> Response:
        member, created = actions.create_conversation(self.user, **self.parse(NewConversation))
        return _respond(member, 201 if created else 200)


class ConversationDetail(View):
    def get(self, request: Request, conversation: UUID) -> Response:
        return _respond(access.membership(self.user, conversation))

    def patch(self, request: Request, conversation: UUID) -> Response:
        return _respond(
            actions.update_conversation(self.user, conversation, **self.parse(ConversationChanges))
        )

    def delete(self, request: Request, conversation: UUID) -> Response:
        actions.delete_conversation(self.user, conversation)
        return Response(status=204)
