from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, actions
from conversations.models import Member
from plumbing.api import View
from plumbing.fields import FlagField, TextField
from plumbing.openapi import CURSOR, NEEDS_CONFIRMATION, PRESERVED, TOO_MANY
from plumbing.serializers import list_of


class MemberSerializer(serializers.Serializer[Member]):
    id = serializers.UUIDField(source="user_id")
    username = serializers.CharField(source="user.username")
    role = serializers.ChoiceField(Member.Role.values)
    joined_at = serializers.DateTimeField()


class NamedUser(serializers.Serializer[None]):
    username = TextField(max_length=150)


class NewMember(NamedUser):
    role = serializers.ChoiceField([Member.Role.EDITOR, Member.Role.VIEWER])
    confirm = FlagField(required=False, help_text="Although replies drew on something private.")


class MemberList(View):
    @extend_schema(
        "listMembers",
        tags=["Sharing"],
        parameters=[CURSOR],
        responses={200: list_of(MemberSerializer)},
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """Its members."""
        members = access.membership(self.user, conversation).conversation.members.select_related("user")
        return self.respond(list_of(MemberSerializer), self.paginate(members, "joined_at"))

    @extend_schema(
        "addMember",
        tags=["Sharing"],
        request=NewMember,
        responses={201: MemberSerializer, 409: NEEDS_CONFIRMATION, 429: TOO_MANY},
    )
    def post(self, request: Request, conversation: UUID) -> Response:
        """Add a member, or change their role.

        For the owner.
        """
        member = actions.share(self.user, conversation, **self.parse(NewMember))
        return self.respond(MemberSerializer, member, 201)


class MemberDetail(View):
    @extend_schema("removeMember", tags=["Sharing"], responses={204: None})
    def delete(self, request: Request, conversation: UUID, user: UUID) -> Response:
        """Remove a member.

        The owner can remove others, and others themselves.
        """
        actions.remove_member(self.user, conversation, user)
        return Response(status=204)


class Owner(View):
    @extend_schema(
        "handOver",
        tags=["Sharing"],
        request=NamedUser,
        responses={200: MemberSerializer, 409: PRESERVED},
    )
    def post(self, request: Request, conversation: UUID) -> Response:
        """Make an active member the owner.

        For the owner, who becomes an editor.
        """
        heir = actions.hand_over(self.user, conversation, **self.parse(NamedUser))
        return self.respond(MemberSerializer, heir)
