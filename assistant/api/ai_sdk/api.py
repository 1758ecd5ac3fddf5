"""The routes that the AI SDK's `DefaultChatTransport` calls."""

from typing import cast

from django.http.response import HttpResponseBase
from drf_spectacular.utils import (
    OpenApiParameter,
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.credentials import Credential
from assistant.api.ai_sdk import requests
from assistant.api.ai_sdk.chats import Chat, Place
from assistant.api.replies import ALREADY_ANSWERED, CANNOT_ASK
from conversations.api.messages import EVENT_STREAM
from conversations.models import Message
from conversations.serializers import MessageExcerptSerializer
from plumbing.api import View
from plumbing.openapi import refusal
from plumbing.serializers import list_of
from streams.transports.sse import Reading, event_stream

# Version 6 fails on a type that it does not know, and version 7 can do without these.
NEW_IN_7 = frozenset({"reset-step", "tool-approval-response", "custom", "reasoning-file", "steering-message"})
CHAT = OpenApiParameter("chat", str, "path", description="The `id` that your client gave its chat.")


class UIMessageSerializer(MessageExcerptSerializer):
    """A message as the AI SDK holds it."""

    id = serializers.SerializerMethodField(help_text="The client's own, if it gave one.")  # type: ignore[assignment]
    kept = ("id", "role", "parts", "metadata")

    def get_id(self, message: Message) -> str:
        return message.client_id or str(message.pk)


class ChatView(View):
    def stream(self, place: Place) -> HttpResponseBase:
        """The SDK submits an approval only once the response has closed, so it closes at a pause."""
        reading = Reading(place.reply, place.cursor, until_pause=True, without=NEW_IN_7)
        return event_stream(cast(Credential, self.request.auth), reading)


class Send(ChatView):
    @extend_schema(
        "chat",
        tags=["AI SDK"],
        request=requests.ChatRequest,
        responses={
            **EVENT_STREAM,
            404: refusal("`not_found`: there is no such approval."),
            409: ALREADY_ANSWERED,
            429: CANNOT_ASK,
        },
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Send, edit, regenerate or approve, as `DefaultChatTransport` does.

        `messages` are its `UIMessage` objects, of which the last is enough. The response also ends when the
        reply waits for an approval.
        """
        body = self.parse(requests.ChatRequest)
        chat, model = Chat(self.user, body["chat"], self.languages), body.get("model")
        regenerating = body["trigger"] == "regenerate-message"
        said = requests.read(body["messages"], body["target"], regenerating=regenerating)
        if isinstance(said, requests.Answers):
            return self.stream(chat.answer_approvals(said))
        if regenerating:
            return self.stream(chat.regenerate(said, model))
        return self.stream(chat.send(said, model, editing=body["target"] == said.id))


class Resume(ChatView):
    @extend_schema("resumeChat", tags=["AI SDK"], parameters=[CHAT], responses={**EVENT_STREAM, 204: None})
    def get(self, request: Request, chat: str) -> HttpResponseBase:
        """The chat's unfinished reply, from its start.

        The answer is 204 if there is none.
        """
        place = Chat(self.user, chat).running()
        return self.stream(place) if place else Response(status=204)


class Messages(View):
    @extend_schema(
        "listChatMessages",
        tags=["AI SDK"],
        parameters=[CHAT],
        responses={200: list_of(UIMessageSerializer)},
    )
    def get(self, request: Request, chat: str) -> Response:
        """The last 200 messages of the current branch, oldest first.

        An unfinished reply is left out.
        """
        branch = Chat(self.user, chat).branch()
        return self.respond(list_of(UIMessageSerializer), {"results": branch, "next": None})
