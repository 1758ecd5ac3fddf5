from typing import Any, cast
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.credentials import Credential
from conversations import access, actions
from conversations.models import Message
from conversations.serializers import MessageFilter, MessageSerializer
from plumbing.api import View
from plumbing.errors import Invalid
from streams.models import StreamSession
from streams.transports.sse import Reading, cursor_of, event_stream


class MessageView(View):
    def render(self, messages: list[Message]) -> Any:
        return MessageSerializer(messages, many=True, context={"reader": self.user.pk}).data


class MessageList(MessageView):
    def get(self, request: Request, conversation: UUID) -> Response:
        messages = access.membership(self.user, conversation).conversation.messages.all()
        wanted = self.parse(MessageFilter, request.query_params.dict())
        if wanted["start"]:
            messages = _starting_at(messages, wanted["start"], forks=wanted["forks"])
        return self.listing(
            messages.select_related("session", "author").defer("text_key"), "-position", self.render
        )


def _starting_at(messages: QuerySet[Message], start: UUID, *, forks: bool) -> QuerySet[Message]:
    position = messages.filter(pk=start).values_list("position", flat=True).first()
    if position is None:
        raise Invalid("There is no such message in this conversation.", field="start")
    older = Q(position__lte=position)
    forking = Q(parent__position__lte=position) | Q(parent=None)
    return messages.filter(older | forking if forks else older)


class MessageDetail(MessageView):
    def get(self, request: Request, message: UUID) -> Response:
        return Response(self.render([access.visible_message(self.user, message)])[0])


class Stop(View):
    def post(self, request: Request, message: UUID) -> Response:
        actions.stop_reply(self.user, message)
        return Response({}, 202)


class EventStream(View):
    def get(self, request: Request, message: UUID) -> StreamingHttpResponse:
        return event_stream(cast(Credential, request.auth), Reading(message, cursor_of(request)))


class LiveReplies(MessageView):
    def get(self, request: Request) -> Response:
        live = access.visible_messages(self.user).filter(
            pk__in=StreamSession.objects.unfinished().filter(parent=None).values("pk")
        )
        return self.listing(live, "-created_at", self.render)
