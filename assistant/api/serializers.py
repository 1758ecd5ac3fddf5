"""What a request for a reply may hold, on our own routes and on the AI SDK's."""

from uuid import UUID

from rest_framework import serializers

from assistant.turn.limits import LONGEST_BUDGET_SECONDS
from conversations.attachments.actions import check_count
from conversations.models import MESSAGE_BYTES
from plumbing.errors import DomainError
from plumbing.fields import FlagField, IdField, ListField, TextField


def check_message(text: str, *, has_files: bool) -> None:
    if not (text.strip() or has_files):
        raise serializers.ValidationError("A message cannot be empty.")
    if len(text.encode(errors="surrogatepass")) > MESSAGE_BYTES:
        raise DomainError("too_large", f"A message can be at most {MESSAGE_BYTES // 2**20} MiB long.")


class FileList(ListField):
    def check_length(self, length: int) -> None:
        check_count(length)


class NewReply(serializers.Serializer[None]):
    model = TextField(max_length=500, required=False, allow_null=True)


class NewMessage(NewReply):
    text = TextField(trim_whitespace=False, allow_blank=True, default="")
    attachments = FileList(child=IdField(), required=False, source="files")
    id = IdField(required=False, source="client_id")
    time_budget = serializers.FloatField(min_value=0.1, max_value=LONGEST_BUDGET_SECONDS, required=False)
    parent = IdField(required=False, allow_null=True)  # type: ignore[assignment]
    replaces = IdField(required=False)
    after = IdField(required=False)

    def validate_after(self, after: UUID) -> UUID:
        if "parent" in self.initial_data:
            raise serializers.ValidationError("Give either parent or after.")
        return after

    def validate_text(self, text: str) -> str:
        # As it was sent: the character that replaces a NUL takes three bytes.
        check_message(self.initial_data.get("text", ""), has_files=bool(self.initial_data.get("attachments")))
        return text


class Answer(serializers.Serializer[None]):
    id = TextField(max_length=200, source="approval")
    approved = FlagField()
    reason = TextField(max_length=2000, allow_blank=True, required=False)
