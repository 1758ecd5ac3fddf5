from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from assistant import catalog
from assistant.actions import approvals, replies
from assistant.api.serializers import Answer, NewMessage, NewReply
from assistant.metering import reports
from conversations import summaries
from conversations.api import messages
from conversations.serializers import MessageSerializer
from plumbing.api import View


class MessageList(messages.MessageList):
    def post(self, request: Request, conversation: UUID) -> Response:
        sent = replies.send_message(self.user, conversation, **self.parse(NewMessage))
        message, reply = self.render([sent.message, sent.reply])
        return Response({"message": message, "reply": reply}, 201 if sent.created else 200)


class Models(View):
    def get(self, request: Request) -> Response:
        return Response(
            {"results": [offer.as_json() for offer in catalog.offers_for(self.user.pk)], "next": None}
        )


class OwnUsage(View):
    def get(self, request: Request) -> Response:
        return Response(reports.statement_of(self.user.pk).as_json())


class Regenerate(View):
    def post(self, request: Request, message: UUID) -> Response:
        reply = replies.regenerate(self.user, message, **self.parse(NewReply))
        return Response({"reply": MessageSerializer(reply).data}, 201)


class SummaryOf(View):
    def get(self, request: Request, message: UUID) -> Response:
        return Response({"text": summaries.made_for(self.user, message).text})


class Approvals(View):
    def post(self, request: Request, message: UUID) -> Response:
        approvals.answer_approval(self.user, message, **self.parse(Answer))
        return Response({}, 202)
