from typing import Any
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access
from conversations.links import actions
from conversations.models import Link, LinkPolicy
from conversations.serializers import PersonSerializer
from plumbing.api import View
from plumbing.fields import FlagField, IdField
from plumbing.openapi import CURSOR, NEEDS_CONFIRMATION, TOO_MANY, refusal
from plumbing.serializers import next_page_field


class LinkSerializer(serializers.Serializer[Link]):
    id = serializers.UUIDField()
    message = serializers.UUIDField(source="message_id")
    creator = PersonSerializer()
    created_at = serializers.DateTimeField()
    url = serializers.URLField(required=False, help_text="Given only when the link is made.")


class LinkListSerializer(serializers.Serializer[Any]):
    results = LinkSerializer(many=True)
    next = next_page_field()
    allowed = serializers.BooleanField(help_text="False while links are turned off.")


class NewLink(serializers.Serializer[None]):
    message = IdField(required=False)
    confirm = FlagField(required=False, help_text="Although replies drew on something private.")


class LinkList(View):
    @extend_schema(
        "listLinks",
        tags=["Sharing"],
        parameters=[CURSOR],
        responses={200: LinkListSerializer, 403: refusal("`forbidden`: you are not the owner.")},
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """Its read-only links.

        For the owner.
        """
        access.require_owner(owner := access.membership(self.user, conversation))
        links = owner.conversation.links.select_related("creator")
        page = self.paginate(links, "-created_at")
        return self.respond(LinkListSerializer, page | {"allowed": LinkPolicy.load().allowed})

    @extend_schema(
        "createLink",
        tags=["Sharing"],
        request=NewLink,
        responses={201: LinkSerializer, 409: NEEDS_CONFIRMATION, 429: TOO_MANY},
    )
    def post(self, request: Request, conversation: UUID) -> Response:
        """Make a read-only link.

        It shows the branch up to `message`, or your current one. For the owner.
        """
        link, token = actions.create_link(self.user, conversation, **self.parse(NewLink))
        path = reverse("link", args=[token])
        url = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
        link.url = url  # type: ignore[attr-defined]  # only a hash of its token is stored
        return self.respond(LinkSerializer, link, 201)


class LinkDetail(View):
    @extend_schema("revokeLink", tags=["Sharing"], responses={204: None})
    def delete(self, request: Request, conversation: UUID, link: UUID) -> Response:
        """Revoke a link.

        For the owner.
        """
        actions.revoke_link(self.user, conversation, link)
        return Response(status=204)
