from drf_spectacular.utils import OpenApiParameter
from rest_framework.serializers import ChoiceField

from assistant.api.ai_sdk import requests
from chatproject.schema.route import EVENTS, Route, list_of
from chatproject.schema.routes.messages import ANSWERED, ASKING, READING
from chatproject.schema.shapes.messages import UIMessage
from plumbing.fields import ListField

CHAT = OpenApiParameter("chat", str, "path", description="The `id` that your client gave its chat.")


class ClientMessage(requests.UIMessage):
    role = ChoiceField(["user", "assistant", "system"])


class Chat(requests.ChatRequest):
    messages = ListField(child=ClientMessage(), min_length=1, max_length=requests.MOST_MESSAGES)


ROUTES = {
    "POST /api/chat": Route(
        "chat",
        "Send, edit, regenerate or approve, as `DefaultChatTransport` does. `messages` are its `UIMessage` "
        "objects, of which the last is enough. The response also ends when the reply waits for an approval.",
        EVENTS,
        takes=Chat,
        refuses={404: "`not_found`: there is no such approval.", **ANSWERED, **READING, **ASKING},
    ),
    "GET /api/chat/{chat}/stream": Route(
        "resumeChat",
        "The chat's unfinished reply, from its start. The answer is 204 if there is none.",
        {**EVENTS, 204: None},
        query=[CHAT],
        refuses=READING,
    ),
    "GET /api/chat/{chat}/messages": Route(
        "listChatMessages",
        "The last 200 messages of the current branch, oldest first. An unfinished reply is left out.",
        {200: list_of(UIMessage)},
        query=[CHAT],
    ),
}
