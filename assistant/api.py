from uuid import UUID

from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assistant import actions, approvals, catalog, reports
from assistant.limits import LONGEST_BUDGET_SECONDS
from conversations import summaries
from conversations.api import messages
from conversations.api.base import View
from conversations.fields import FlagField, IdField, TextField
from conversations.models import MESSAGE_BYTES
from conversations.serializers import MessageSerializer


class MessageTooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = f"A message can be at most {MESSAGE_BYTES // 2**20} MiB long."


def check_message(text: str, *, has_files: bool) -> None:
    if not (text.strip() or has_files):
        raise serializers.ValidationError("A message cannot be empty.")
    if len(text.encode(errors="surrogatepass")) > MESSAGE_BYTES:
        raise MessageTooLarge


class NewReply(serializers.Serializer[None]):
    model = TextField(max_length=500, required=False, allow_null=True)


class NewMessage(NewReply):
    text = TextField(trim_whitespace=False, allow_blank=True, default="")
    attachments = serializers.ListField(child=IdField(), required=False, source="files")
    id = IdField(required=False, source="client_id")
    time_budget = serializers.FloatField(min_value=0.1, max_value=LONGEST_BUDGET_SECONDS, required=False)
    parent = IdField(required=False, allow_null=True)  # type: ignore[assignment]

    def validate_text(self, text: str) -> str:
        # As it was sent: the character that replaces a NUL takes three bytes.
        check_message(self.initial_data.get("text", ""), has_files=bool(self.initial_data.get("attachments")))
        return text


class Answer(serializers.Serializer[None]):
    id = TextField(max_length=200, source="approval")
    approved = FlagField()
    reason = TextField(max_length=2000, allow_blank=True, required=False)


class MessageList(messages.MessageList):
    def post(self, request: Request, conversation: UUID) -> Response:
        sent = actions.send_message(self.user, conversation, **self.parse(NewMessage))
        body = {"message": MessageSerializer(sent.message).data, "reply": MessageSerializer(sent.reply).data}
        return Response(body, 201 if sent.created else 200)


class Models(View):
    def get(self, request: Request) -> Response:
        return Response(
            {"results": [offer.as_json() for offer in catalog.offers_for(self.user)], "next": None}
        )


class OwnUsage(View):
    def get(self, request: Request) -> Response:
        return Response(reports.statement_of(self.user.pk).as_json())


class Regenerate(View):
    def post(self, request: Request, message: UUID) -> Response:
        reply = actions.regenerate(self.user, message, **self.parse(NewReply))
        return Response({"reply": MessageSerializer(reply).data}, 201)


class SummaryOf(View):
    def get(self, request: Request, message: UUID) -> Response:
        return Response({"text": summaries.made_for(self.user, message).text})


class Approvals(View):
    def post(self, request: Request, message: UUID) -> Response:
        approvals.answer(self.user, message, **self.parse(Answer))
        return Response({}, 202)
