"""The routes that the AI SDK's `DefaultChatTransport` calls."""

from typing import cast

from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.credentials import Credential
from assistant.api.ai_sdk import requests
from assistant.api.ai_sdk.chats import Chat, Place
from conversations.api.messages import MessageView
from plumbing.api import View
from streams.transports.sse import Reading, event_stream

# Version 6 fails on a type that it does not know, and version 7 can do without these.
NEW_IN_7 = frozenset({"reset-step", "tool-approval-response", "custom", "reasoning-file", "steering-message"})


class ChatView(View):
    def stream(self, place: Place) -> HttpResponseBase:
        """The SDK submits an approval only once the response has closed, so it closes at a pause."""
        reading = Reading(place.reply, place.cursor, until_pause=True, without=NEW_IN_7)
        return event_stream(cast(Credential, self.request.auth), reading)


class Send(ChatView):
    def post(self, request: Request) -> HttpResponseBase:
        body = self.parse(requests.ChatRequest)
        chat, model = Chat(self.user, body["chat"]), body.get("model")
        regenerating = body["trigger"] == "regenerate-message"
        said = requests.read(body["messages"], body["target"], regenerating=regenerating)
        if isinstance(said, requests.Answers):
            return self.stream(chat.answer(said))
        if regenerating:
            return self.stream(chat.regenerate(said, model))
        return self.stream(chat.send(said, model, editing=body["target"] == said.id))


class Resume(ChatView):
    def get(self, request: Request, chat: str) -> HttpResponseBase:
        place = Chat(self.user, chat).running()
        return self.stream(place) if place else Response(status=204)


class Messages(MessageView):
    def get(self, request: Request, chat: str) -> Response:
        """The current branch, for `useChat` to start from. A reply that is not over is left to `resume`."""
        results = [
            {
                "id": each["client_id"] or each["id"],
                **{key: each[key] for key in ("role", "parts", "metadata")},
            }
            for each in self.render(Chat(self.user, chat).branch())
        ]
        return Response({"results": results, "next": None})
