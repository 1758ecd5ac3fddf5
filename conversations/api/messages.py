from typing import cast
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import (
    OpenApiParameter,
    OpenApiResponse,
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.credentials import Credential
from conversations import access, actions, deleting
from conversations.models import Message
from conversations.serializers import MessageSerializer
from plumbing.api import View
from plumbing.errors import Invalid
from plumbing.fields import IdField
from plumbing.openapi import CURSOR, EMPTY, PRESERVED, refusal
from plumbing.serializers import list_of
from streams.models import StreamSession
from streams.transports.sse import Reading, cursor_of, event_stream

COUNT = {"type": "integer", "minimum": 0}
EVENT_STREAM = {
    (200, "text/event-stream"): OpenApiResponse(
        {"type": "object", "properties": {name: {"type": "string"} for name in ("id", "event", "data")}},
        "An event's `data` is a frame, an AI SDK `UIMessageChunk`, and its `id` is the frame's number. "
        "The last is `data: [DONE]`. One named `error` holds an Error, and ends the response early.",
    ),
    410: refusal("`gone`: the frames have been pruned. Read the message."),
    429: refusal("`too_many` connections."),
}


class MessageFilter(serializers.Serializer[None]):
    start = IdField(default=None)
    forks = serializers.BooleanField(default=False)


class MessageList(View):
    @extend_schema(
        "listMessages",
        tags=["Messages"],
        parameters=[MessageFilter, CURSOR],
        responses={200: list_of(MessageSerializer)},
    )
    def get(self, request: Request, conversation: UUID) -> Response:
        """The messages of every branch, newest first.

        `start` leaves out those newer than that message, and `forks` keeps those of them whose parent is not,
        such as its other versions.
        """
        messages = access.membership(self.user, conversation).conversation.messages.all()
        wanted = self.parse(MessageFilter, request.query_params.dict())
        if wanted["start"]:
            messages = _starting_at(messages, wanted["start"], forks=wanted["forks"])
        page = self.paginate(messages.select_related("session", "author").defer("text_key"), "-position")
        return self.respond(list_of(MessageSerializer), page)


def _starting_at(messages: QuerySet[Message], start: UUID, *, forks: bool) -> QuerySet[Message]:
    position = messages.filter(pk=start).values_list("position", flat=True).first()
    if position is None:
        raise Invalid("There is no such message in this conversation.", field="start")
    older = Q(position__lte=position)
    forking = Q(parent__position__lte=position) | Q(parent=None)
    return messages.filter(older | forking if forks else older)


class Deletion(serializers.Serializer[None]):
    derived = serializers.BooleanField(default=False, help_text="Also delete your replies that drew on it.")


class MessageDetail(View):
    @extend_schema("getMessage", tags=["Messages"], responses={200: MessageSerializer})
    def get(self, request: Request, message: UUID) -> Response:
        """A message, or a sub-agent's reply."""
        return self.respond(MessageSerializer, access.visible_message(self.user, message))

    @extend_schema(
        "deleteMessage", tags=["Messages"], parameters=[Deletion], responses={204: None, 409: PRESERVED}
    )
    def delete(self, request: Request, message: UUID) -> Response:
        """Delete a message of yours with the answers to it, or a reply that you asked for.

        Later messages stay.
        """
        deleting.delete_message(self.user, message, **self.parse(Deletion, request.query_params.dict()))
        return Response(status=204)


class Stop(View):
    @extend_schema("stopReply", tags=["Messages"], responses={202: EMPTY})
    def post(self, request: Request, message: UUID) -> Response:
        """Stop a reply.

        It may be over already. For whoever asked, and the owner.
        """
        actions.stop_reply(self.user, message)
        return Response({}, 202)


class EventStream(View):
    @extend_schema(
        "readReply",
        tags=["Messages"],
        parameters=[
            OpenApiParameter("cursor", COUNT, description="How many frames you have."),
            OpenApiParameter("Last-Event-ID", COUNT, "header", description="Overrides `cursor`."),
        ],
        responses=EVENT_STREAM,
    )
    def get(self, request: Request, message: UUID) -> StreamingHttpResponse:
        """A reply's frames, as server-sent events.

        Leaving does not stop the reply.
        """
        return event_stream(cast(Credential, request.auth), Reading(message, cursor_of(request)))


class LiveReplies(View):
    @extend_schema(
        "listLiveReplies",
        tags=["Messages"],
        parameters=[CURSOR],
        responses={200: list_of(MessageSerializer)},
    )
    def get(self, request: Request) -> Response:
        """The unfinished replies in your conversations."""
        live = access.visible_messages(self.user).filter(
            pk__in=StreamSession.objects.unfinished().filter(parent=None).values("pk")
        )
        return self.respond(list_of(MessageSerializer), self.paginate(live, "-created_at"))
