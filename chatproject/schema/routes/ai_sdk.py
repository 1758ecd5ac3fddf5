from drf_spectacular.utils import OpenApiParameter

from assistant.ai_sdk.requests import ChatRequest
from chatproject.schema.route import EVENTS, Route, list_of
from chatproject.schema.routes.messages import ANSWERED, ASKING, READING
from chatproject.schema.shapes import UIMessage

CHAT = OpenApiParameter("chat", str, "path", description="The `id` that your client gave its chat.")

ROUTES = {
    "POST /api/chat": Route(
        "chat",
        "Send, edit, regenerate or approve, as `DefaultChatTransport` does. `messages` are AI SDK `UIMessage` "
        "objects, of which the last is enough. The response also ends when the reply waits for an approval.",
        EVENTS,
        takes=ChatRequest,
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
