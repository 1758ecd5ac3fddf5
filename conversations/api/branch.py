from typing import Any
from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, branches, tree
from conversations.models import Member, Message
from conversations.serializers import MessageSerializer
from plumbing.api import Page, View
from plumbing.errors import NotFound
from plumbing.fields import IdField
from plumbing.serializers import next_page_field


class BranchFilter(serializers.Serializer[None]):
    end = IdField(default=None)
    through = IdField(default=None)

    def validate(self, wanted: dict[str, Any]) -> dict[str, Any]:
        if wanted["end"] and wanted["through"]:
            raise serializers.ValidationError("Give either end or through.")
        return wanted


class BranchMessageSerializer(MessageSerializer):
    """A message of a branch, with its other versions."""

    versions = serializers.SerializerMethodField(
        help_text="The messages with its parent, itself too, oldest first."
    )

    def get_versions(self, message: Message) -> list[UUID]:
        versions: list[UUID] = self.context["children"][message.parent_id]
        return versions


class BranchMessageListSerializer(serializers.Serializer[Any]):
    results = BranchMessageSerializer(many=True)
    next = next_page_field()
    children = serializers.ListField(
        child=serializers.UUIDField(), help_text="What follows the newest message here, oldest first."
    )


class Branch(View):
    @extend_schema(
        "listBranch",
        tags=["Messages"],
        parameters=[BranchFilter],
        responses={200: BranchMessageListSerializer},
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """The messages of one branch, newest first, each with its versions.

        The branch ends in your current message, or in `end`. With `through`, it goes on from that message by
        the newest way at each fork.
        """
        member = access.membership(self.user, conversation)
        end = _find_end(member, **self.parse(BranchFilter, request.query_params.dict()))
        page = _page_ending_in(end) if end else []
        newest = page[0].pk if page else None
        children = branches.children_of(conversation, {newest, *(message.parent_id for message in page)})
        earlier = page[-1].parent_id if page else None
        following = request.build_absolute_uri(f"?end={earlier}") if earlier else None
        branch = {"results": page, "next": following, "children": children[newest]}
        return self.respond(BranchMessageListSerializer, branch, children=children)


def _find_end(member: Member, end: UUID | None, through: UUID | None) -> Message | None:
    if through:
        end = branches.newest_leaf_below(_find(member, through))
    end = end or member.current_id
    return _find(member, end) if end else None


def _find(member: Member, message: UUID) -> Message:
    if found := member.conversation.messages.filter(pk=message).only("conversation").first():
        return found
    raise NotFound("There is no such message in this conversation.")


def _page_ending_in(end: Message) -> list[Message]:
    messages = Message.objects.filter(pk__in=tree.branch_to(end, most=Page.page_size))
    return list(messages.select_related("session", "author").defer("text_key").order_by("-position"))
