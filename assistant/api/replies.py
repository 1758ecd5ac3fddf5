from typing import Any
from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assistant import catalog
from assistant.actions import approvals, replies
from assistant.api.serializers import Answer, NewMessage, NewReply
from assistant.catalog.serializers import ModelSerializer
from conversations import summaries
from conversations.api import messages
from conversations.serializers import MessageSerializer
from plumbing.api import View
from plumbing.openapi import EMPTY, refusal
from plumbing.serializers import list_of

CANNOT_ASK = refusal("`too_many` unfinished replies, or you are `over_budget`.")
ALREADY_ANSWERED = refusal("`already_answered`, and differently.")


class SentSerializer(serializers.Serializer[Any]):
    message = MessageSerializer()
    reply = MessageSerializer()


class RegeneratedSerializer(serializers.Serializer[Any]):
    reply = MessageSerializer()


class SummarySerializer(serializers.Serializer[Any]):
    text = serializers.CharField()


class MessageList(messages.MessageList):
    @extend_schema(
        "sendMessage",
        tags=["Messages"],
        request=NewMessage,
        responses={201: SentSerializer, 200: SentSerializer, 429: CANNOT_ASK},
    )
    def post(self, request: Request, conversation: UUID) -> Response:
        """Send a message, and queue its reply.

        It needs `text` or `attachments`. It goes after your current message unless you give a `parent`; null
        starts a new root. With `after`, it goes at the end of the branch through that message. `time_budget`
        is in seconds. With the same `id` again, the answer is 200 and the same pair. For the owner and
        editors.
        """
        sent = replies.send_message(self.user, conversation, **self.parse(NewMessage))
        return self.respond(SentSerializer, sent, 201 if sent.created else 200)


class Models(View):
    @extend_schema("listModels", tags=["Models and assistants"], responses={200: list_of(ModelSerializer)})
    def get(self, request: Request) -> Response:
        """The models that you may name.

        Your default comes first, and assistants last.
        """
        models = catalog.models_and_assistants_for(self.user.pk)
        return self.respond(list_of(ModelSerializer), {"results": models, "next": None})


class Regenerate(View):
    @extend_schema(
        "regenerateReply",
        tags=["Messages"],
        request=NewReply,
        responses={201: RegeneratedSerializer, 429: CANNOT_ASK},
    )
    def post(self, request: Request, message: UUID) -> Response:
        """Ask for another reply beside this one.

        An unfinished one is stopped. For the owner and editors.
        """
        reply = replies.regenerate(self.user, message, **self.parse(NewReply))
        return self.respond(RegeneratedSerializer, {"reply": reply}, 201)


class SummaryOf(View):
    @extend_schema("getSummary", tags=["Messages"], responses={200: SummarySerializer})
    def get(self, request: Request, message: UUID) -> Response:
        """The summary of earlier messages that was made for this reply."""
        return self.respond(SummarySerializer, summaries.made_for(self.user, message))


class Approvals(View):
    @extend_schema(
        "answerApproval",
        tags=["Messages"],
        request=Answer,
        responses={202: EMPTY, 409: ALREADY_ANSWERED},
    )
    def post(self, request: Request, message: UUID) -> Response:
        """Allow or deny a tool call.

        `id` is the `approval.id` of its part. For whoever asked.
        """
        approvals.answer_approval(self.user, message, **self.parse(Answer))
        return Response({}, 202)
