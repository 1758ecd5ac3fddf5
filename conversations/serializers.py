"""How people, messages and conversations are sent. A context's `reader` is the id of who sees them."""

from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Count, F
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import User
from accounts.restriction import is_withheld
from conversations.models import Member, Message
from conversations.search.hits import Hit
from conversations.sources.resolving import resolve_and_mark
from plumbing.serializers import ProblemSerializer, StoredJSONSerializer
from streams import log
from streams.models import Status, StreamSession


class PersonSerializer(serializers.Serializer[User]):
    id = serializers.UUIDField()
    username = serializers.CharField()

    def to_representation(self, person: User) -> dict[str, Any]:
        body = super().to_representation(person)
        is_deleted = isinstance(person, User) and person.being_erased
        return body | {"username": gettext("Deleted account")} if is_deleted else body


class TokensSerializer(StoredJSONSerializer):
    inputTokens = serializers.IntegerField()
    outputTokens = serializers.IntegerField()
    estimated = serializers.BooleanField(required=False, help_text="The provider did not count.")


class MetadataSerializer(StoredJSONSerializer):
    provider = serializers.CharField(required=False)
    model = serializers.CharField(required=False)
    finishReason = serializers.CharField(required=False)
    usage = TokensSerializer(required=False)
    continued = serializers.IntegerField(
        required=False, help_text="How often it went on after an interruption."
    )
    limit = serializers.ChoiceField(
        ["time", "steps", "repetition"], required=False, help_text="What made it conclude."
    )
    heading = serializers.CharField(
        required=False, help_text="To show above a reply that could not conclude."
    )
    withheld = serializers.BooleanField(
        required=False, help_text="Its author is restricted or being erased, so it has no parts."
    )


@extend_schema_field({"type": "array", "items": {"type": "object", "additionalProperties": {}}})
class PartsField(serializers.JSONField):
    """Passes the stored list on, where a `ListField` would copy each part."""


class MarkField(serializers.BooleanField):
    """Null counts as false."""

    def get_attribute(self, instance: Any) -> bool:
        return bool(super().get_attribute(instance))


class MessagesSerializer(serializers.ListSerializer[Any]):
    """Looks up the sources of a whole page at once."""

    def to_representation(self, messages: Any) -> list[Any]:
        return cast(MessageSerializer, self.child).represent(list(messages))


class MessageSerializer(serializers.Serializer[Any]):
    """What someone wrote, or a reply. An unfinished reply has the parts that are there so far."""

    id = serializers.UUIDField()
    conversation = serializers.UUIDField(source="conversation_id")
    parent = serializers.UUIDField(source="parent_id", allow_null=True)  # type: ignore[assignment]
    caller = serializers.UUIDField(source="caller_id", allow_null=True, help_text="Set for a sub-agent.")
    position = serializers.IntegerField(
        min_value=0, max_value=2**63 - 1, help_text="Rises within a conversation, so a parent's is lower."
    )
    role = serializers.ChoiceField(Message.Role.values)
    author = PersonSerializer()
    client_id = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()
    parts = PartsField(help_text="The parts of an AI SDK `UIMessage`.")
    metadata = MetadataSerializer()
    status = serializers.SerializerMethodField()
    error = ProblemSerializer(source="session.error", allow_null=True)
    cursor = serializers.SerializerMethodField(help_text="How many frames the parts were folded from.")
    removed_before = MarkField(help_text="The message that it followed was deleted.")
    removed_after = MarkField(help_text="All that followed it was deleted.")
    source_deleted = serializers.BooleanField(
        default=False, help_text="It drew on something that is deleted."
    )

    class Meta:
        list_serializer_class = MessagesSerializer

    def get_client_id(self, message: Message) -> str | None:
        return message.client_id or None

    @extend_schema_field(serializers.ChoiceField(Status.values))
    def get_status(self, message: Message) -> str:
        session = getattr(message, "session", None)
        return str(session.status if session else Status.COMPLETE)

    def get_cursor(self, message: Message) -> int:
        session = getattr(message, "session", None)
        return (session and session.final_length) or 0

    def to_representation(self, message: Message) -> dict[str, Any]:
        return self.represent([message])[0]

    def represent(self, messages: list[Message]) -> list[dict[str, Any]]:
        bodies = {message.pk: self._body_of(message) for message in messages}
        begun = {pk: body["parts"] for pk, body in bodies.items() if body["cursor"]}
        resolved, marked = resolve_and_mark(begun, self.context.get("reader"))
        for pk, parts in resolved.parts.items():
            bodies[pk] |= {"parts": parts, "source_deleted": pk in marked}
        names = [field.field_name for field in self.fields.values() if field.field_name]
        return [{name: body[name] for name in names} for body in bodies.values()]

    def _body_of(self, message: Message) -> dict[str, Any]:
        body = super().to_representation(message) | {"cursor": self.get_cursor(message)}
        if is_withheld(message.author, self.context.get("reader")):
            return body | {"parts": [], "metadata": {"withheld": True}, "cursor": 0}
        session = getattr(message, "session", None)
        if session and session.started_at and not session.ended_at:
            fold = log.fold(message.pk)
            return body | {"parts": fold.parts, "metadata": fold.metadata, "cursor": fold.cursor}
        return body


class MessageExcerptSerializer(MessageSerializer):
    """A message with only some of its fields."""

    kept: tuple[str, ...]

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {name: fields[name] for name in self.kept}


class FoundFileSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    name = serializers.CharField()


class HitSerializer(serializers.Serializer[Hit]):
    """A message that a search found."""

    conversation = serializers.UUIDField(source="message.conversation_id")
    title = serializers.SerializerMethodField()
    message = serializers.UUIDField(source="message.pk")
    role = serializers.CharField(source="message.role")
    author = PersonSerializer(source="message.author")
    created_at = serializers.DateTimeField(source="message.created_at")
    file = FoundFileSerializer(allow_null=True, help_text="Set if the snippet is from one of its files.")
    snippet = serializers.CharField(source="snippet.text")
    matches = serializers.ListField(
        source="snippet.matches",
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        help_text="The start and end of each match in the snippet, in code points.",
    )

    def get_title(self, hit: Hit) -> str:
        return hit.message.conversation.title_for(self.context["reader"])


class RunningSerializer(serializers.Serializer[Any]):
    """The reply whose turn it is, on any branch. Other unfinished ones wait for it."""

    id = serializers.UUIDField()
    author = PersonSerializer()


class ConversationSerializer(serializers.Serializer[Any]):
    """A conversation as you see it. `current`, `pinned`, `archived` and `unread` are yours alone."""

    id = serializers.UUIDField(source="member.conversation_id")
    title = serializers.CharField()
    temporary = serializers.BooleanField(source="member.conversation.temporary")
    model = serializers.CharField(source="member.conversation.model")
    created_at = serializers.DateTimeField(source="member.conversation.created_at")
    updated_at = serializers.DateTimeField(source="member.updated_at")
    activity = serializers.ChoiceField(["replying", "waiting"], allow_null=True)
    shared = serializers.BooleanField()
    emptied = MarkField(source="member.conversation.emptied", help_text="All its messages were once deleted.")
    role = serializers.ChoiceField(Member.Role.values, source="member.role")
    current = serializers.UUIDField(source="member.current_id", allow_null=True)
    pinned = serializers.BooleanField(source="member.pinned")
    archived = serializers.BooleanField(source="member.archived")
    unread = serializers.BooleanField(source="member.unread")
    running = RunningSerializer(allow_null=True)
    model_key = serializers.UUIDField(source="member.model_key", allow_null=True)
    hits = HitSerializer(many=True, required=False, help_text="In a search: its three newest.")
    more_hits = serializers.BooleanField(required=False)


def conversations_of(members: Sequence[Member]) -> list[dict[str, Any]]:
    """What `ConversationSerializer` takes: each membership, with what is not on its row. In two queries."""
    ids = [member.conversation_id for member in members]
    everyone = Member.objects.filter(conversation__in=ids)
    sizes = dict(everyone.values_list("conversation").annotate(Count("pk")))
    sessions = StreamSession.objects.unfinished().filter(lane__in=map(str, ids))
    in_turn = sessions.order_by(F("started_at").asc(nulls_last=True), "created_at", "pk")
    lanes: dict[str, list[Any]] = {}
    for session in in_turn.values("lane", "status", "pk", "user", "user__username"):
        lanes.setdefault(session["lane"], []).append(session)
    return [
        {
            "member": member,
            "title": member.conversation.title_for(member.user_id),
            "shared": sizes.get(member.conversation_id, 0) > 1,
            **_under_way(lanes.get(member.conversation.lane, [])),
        }
        for member in members
    ]


def _under_way(sessions: list[Any]) -> dict[str, Any]:
    """Takes a conversation's unfinished sessions, in the order of their turns."""
    if not sessions:
        return {"activity": None, "running": None}
    is_waiting = any(session["status"] == Status.WAITING for session in sessions)
    first = sessions[0]
    return {
        "activity": "waiting" if is_waiting else "replying",
        "running": {"id": first["pk"], "author": {"id": first["user"], "username": first["user__username"]}},
    }
