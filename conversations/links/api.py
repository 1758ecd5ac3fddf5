from uuid import UUID

from django.conf import settings
from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access
from conversations.links import actions
from conversations.models import Link, LinkPolicy
from conversations.serializers import PersonSerializer
from plumbing.api import View
from plumbing.fields import IdField


class LinkSerializer(serializers.ModelSerializer[Link]):
    creator = PersonSerializer()

    class Meta:
        model = Link
        fields = ("id", "message", "creator", "created_at")


class NewLink(serializers.Serializer[None]):
    message = IdField(required=False)


class LinkList(View):
    def get(self, request: Request, conversation: UUID) -> Response:
        access.require_owner(owner := access.membership(self.user, conversation))
        links = owner.conversation.links.select_related("creator")
        response = self.listing(links, "-created_at", lambda page: LinkSerializer(page, many=True).data)
        response.data["allowed"] = LinkPolicy.load().allowed
        return response

    def post(self, request: Request, conversation: UUID) -> Response:
        link, token = actions.create_link(self.user, conversation, **self.parse(NewLink))
        path = reverse("link", args=[token])
        url = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
        return Response({**LinkSerializer(link).data, "url": url}, 201)


class LinkDetail(View):
    def delete(self, request: Request, conversation: UUID, link: UUID) -> Response:
        actions.revoke_link(self.user, conversation, link)
        return Response(status=204)
