from collections import defaultdict
from typing import Any

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.models import Conversation, Member
from conversations.search.hits import hits_of, matching_with_files, newest_in_each
from conversations.serializers import HitSerializer, conversations_of
from plumbing.api import View
from plumbing.fields import IdField, TextField
from plumbing.openapi import CURSOR
from plumbing.serializers import list_of

HITS_PER_CONVERSATION = 3


class SearchFilter(serializers.Serializer[None]):
    q = TextField(max_length=1000, allow_blank=True, default="")
    conversation = IdField(default=None)


class Search(View):
    @extend_schema(
        "searchMessages",
        tags=["Conversations"],
        parameters=[SearchFilter, CURSOR],
        responses={200: list_of(HitSerializer)},
    )
    def get(self, request: Request) -> Response:
        """The messages that match, in their own words or in a file's name and text, newest first.

        A query without a word or a symbol finds nothing.
        """
        wanted = self.parse(SearchFilter, request.query_params.dict())
        conversations = Conversation.objects.filter(members__user=self.user)
        if wanted["conversation"]:
            conversations = conversations.filter(pk=wanted["conversation"])
        page = self.paginate(matching_with_files(conversations, wanted["q"]), "-created_at")
        page["results"] = hits_of(page["results"], wanted["q"])
        return self.respond(list_of(HitSerializer), page)


def with_hits(members: list[Member], query: str) -> list[dict[str, Any]]:
    """A page of conversations that a search found, each with its newest hits."""
    conversations = Conversation.objects.filter(pk__in=[member.conversation_id for member in members])
    hits = defaultdict(list)
    for hit in newest_in_each(conversations, query, HITS_PER_CONVERSATION + 1):
        hits[hit.message.conversation_id].append(hit)
    results = conversations_of(members)
    for member, result in zip(members, results, strict=True):
        found = hits[member.conversation_id]
        result["hits"] = found[:HITS_PER_CONVERSATION]
        result["more_hits"] = len(found) > HITS_PER_CONVERSATION
    return results
