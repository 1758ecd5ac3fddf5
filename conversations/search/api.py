from collections import defaultdict
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.models import Conversation, Member, Message
from conversations.search.hits import Hit, hits_of, messages_matching, newest_in_each
from conversations.serializers import ConversationSerializer, PersonSerializer
from plumbing.api import View
from plumbing.fields import IdField, TextField

HITS_PER_CONVERSATION = 3


class SearchFilter(serializers.Serializer[None]):
    q = TextField(max_length=1000, allow_blank=True, default="")
    conversation = IdField(default=None)


class HitSerializer(serializers.Serializer[Hit]):
    """The context's `reader` is the id of whoever will see it."""

    conversation = serializers.UUIDField(source="message.conversation_id")
    title = serializers.SerializerMethodField()
    message = serializers.UUIDField(source="message.pk")
    role = serializers.CharField(source="message.role")
    author = PersonSerializer(source="message.author")
    created_at = serializers.DateTimeField(source="message.created_at")
    snippet = serializers.CharField(source="snippet.text")
    matches = serializers.ListField(source="snippet.matches")

    def get_title(self, hit: Hit) -> str:
        return hit.message.conversation.title_for(self.context["reader"])


class Search(View):
    def get(self, request: Request) -> Response:
        wanted = self.parse(SearchFilter, request.query_params.dict())
        conversations = Conversation.objects.filter(members__user=self.user)
        if wanted["conversation"]:
            conversations = conversations.filter(pk=wanted["conversation"])

        def render(messages: list[Message]) -> Any:
            return _serialized(hits_of(messages, wanted["q"]), self.user.pk)

        return self.listing(messages_matching(conversations, wanted["q"]), "-created_at", render)


def with_hits(members: list[Member], query: str) -> list[dict[str, Any]]:
    """A page of conversations that a search found, each with its newest hits."""
    conversations = Conversation.objects.filter(pk__in=[member.conversation_id for member in members])
    hits = defaultdict(list)
    for hit in newest_in_each(conversations, query, HITS_PER_CONVERSATION + 1):
        hits[hit.message.conversation_id].append(hit)
    bodies = ConversationSerializer.of(members)
    for member, body in zip(members, bodies, strict=True):
        found = hits[member.conversation_id]
        body["hits"] = _serialized(found[:HITS_PER_CONVERSATION], member.user_id)
        body["more_hits"] = len(found) > HITS_PER_CONVERSATION
    return bodies


def _serialized(hits: list[Hit], reader: UUID) -> Any:
    return HitSerializer(hits, many=True, context={"reader": reader}).data  # type: ignore[arg-type]
