"""What the SDK's transport posts. Of its messages we read the latest, and the id of the one before."""

from dataclasses import dataclass
from typing import Any

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from assistant.api.serializers import Answer, NewReply, check_message
from plumbing.fields import ListField, TextField

ID_CHARACTERS = 200
MOST_MESSAGES = 50_000
MOST_PARTS = 5_000


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    files: list[dict[str, str]]
    after: str  # the id of the message before it, or empty


@dataclass(frozen=True)
class Answers:
    reply: str
    given: list[dict[str, Any]]


class UIMessage(serializers.Serializer[None]):
    id = TextField(max_length=ID_CHARACTERS, trim_whitespace=False)
    role = serializers.ChoiceField(["user", "assistant"])
    parts = ListField(child=serializers.DictField(), max_length=MOST_PARTS)


class TextPart(serializers.Serializer[None]):
    text = TextField(trim_whitespace=False, allow_blank=True)


class FilePart(serializers.Serializer[None]):
    url = TextField()
    filename = TextField(default="file")


class ClientMessage(UIMessage):
    role = serializers.ChoiceField(["user", "assistant", "system"])


@extend_schema_field(ClientMessage)
class UncheckedMessage(serializers.JSONField):
    """A client sends its whole history each time, so only the message that `read` picks is checked."""


@extend_schema_serializer(component_name="Chat")
class ChatRequest(NewReply):
    id = TextField(max_length=ID_CHARACTERS, trim_whitespace=False, source="chat")
    messages = ListField(child=UncheckedMessage(), allow_empty=False, min_length=1, max_length=MOST_MESSAGES)
    trigger = serializers.ChoiceField(["submit-message", "regenerate-message"], default="submit-message")
    messageId = TextField(
        max_length=ID_CHARACTERS, trim_whitespace=False, allow_null=True, default=None, source="target"
    )


def read(messages: list[Any], target: str | None, *, regenerating: bool) -> Question | Answers:
    named = [each for each in messages if isinstance(each, dict) and target and each.get("id") == target]
    message = _valid(UIMessage, named[-1] if named and not regenerating else messages[-1])
    if message["role"] == "assistant":
        return _answers(message)
    text = "\n\n".join(_valid(TextPart, part)["text"] for part in _parts(message, type="text"))
    files = [_valid(FilePart, part) for part in _parts(message, type="file")]
    check_message(text, has_files=bool(files))
    before = messages[-2] if len(messages) > 1 and isinstance(messages[-2], dict) else {}
    return Question(message["id"], text, files, after=str(before.get("id", "")))


def _answers(message: dict[str, Any]) -> Answers:
    given = [_valid(Answer, part.get("approval")) for part in _parts(message, state="approval-responded")]
    if not given:
        raise serializers.ValidationError(
            {"messages": "The last must be a user's, or hold an answer to an approval."}
        )
    # Each is checked against the whole log, under the conversation's lock, so a repeat must cost nothing.
    distinct = {(answer["approval"], answer["approved"]): answer for answer in given}
    return Answers(message["id"], list(distinct.values()))


def _parts(message: dict[str, Any], **wanted: str) -> list[dict[str, Any]]:
    return [part for part in message["parts"] if wanted.items() <= part.items()]


def _valid(serializer: type[serializers.Serializer[None]], data: Any) -> dict[str, Any]:
    if not (parsed := serializer(data=data)).is_valid():
        raise serializers.ValidationError({"messages": parsed.errors})
    return dict(parsed.validated_data)
