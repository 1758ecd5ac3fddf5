from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, actions
from conversations.serializers import MemberSerializer, NamedUser, NewMember
from plumbing.api import View


class MemberList(View):
    def get(self, request: Request, conversation: UUID) -> Response:
        members = access.membership(self.user, conversation).conversation.members.select_related("user")
        return self.listing(members, "joined_at", lambda page: MemberSerializer(page, many=True).data)

    def post(self, request: Request, conversation: UUID) -> Response:
        member = actions.share(self.user, conversation, **self.parse(NewMember))
        return Response(MemberSerializer(member).data, 201)


class MemberDetail(View):
    def delete(self, request: Request, conversation: UUID, user: UUID) -> Response:
        actions.remove_member(self.user, conversation, user)
        return Response(status=204)


class Owner(View):
    def post(self, request: Request, conversation: UUID) -> Response:
        heir = actions.hand_over(self.user, conversation, **self.parse(NamedUser))
        return Response(MemberSerializer(heir).data)
