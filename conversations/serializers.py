from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F
from rest_framework import serializers

from accounts.models import User
from accounts.restriction import is_withheld
from conversations.models import TITLE_CHARACTERS, Member, Message
from plumbing.fields import FlagField, IdField, TextField
from streams import log
from streams.models import Status, StreamSession


class PersonSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ("id", "username")


class MessageSerializer(serializers.ModelSerializer[Message]):
    """The context's `reader` is the id of whoever will see it."""

    author = PersonSerializer()
    client_id = serializers.SerializerMethodField()
    status = serializers.CharField(source="session.status", default=None)
    error = serializers.JSONField(source="session.error", default=None)

    class Meta:
        model = Message
        fields = (
            *("id", "conversation", "parent", "caller", "position", "role", "author", "client_id"),
            *("created_at", "parts", "metadata", "status", "error"),
        )

    def get_client_id(self, message: Message) -> str | None:
        return message.client_id or None

    def to_representation(self, message: Message) -> dict[str, Any]:
        body = super().to_representation(message)
        body["status"] = body["status"] or Status.COMPLETE
        if is_withheld(message.author, self.context.get("reader")):
            return body | {"parts": [], "metadata": {"withheld": True}, "cursor": 0}
        session = getattr(message, "session", None)
        if session and session.started_at and not session.ended_at:
            fold = log.fold(message.pk)
            return body | {"parts": fold.parts, "metadata": fold.metadata, "cursor": fold.cursor}
        return body | {"cursor": (session and session.final_length) or 0}


class ConversationSerializer(serializers.ModelSerializer[Member]):
    """A conversation as one member sees it. Use `of`, which adds what is not on the rows."""

    id = serializers.UUIDField(source="conversation_id")
    title = serializers.SerializerMethodField()
    model = serializers.CharField(source="conversation.model")
    model_key = serializers.UUIDField(allow_null=True, read_only=True)
    temporary = serializers.BooleanField(source="conversation.temporary")
    created_at = serializers.DateTimeField(source="conversation.created_at")
    activity = serializers.SerializerMethodField()
    running = serializers.SerializerMethodField()
    shared = serializers.SerializerMethodField()

    class Meta:
        model = Member
        fields = (
            *("id", "title", "temporary", "model", "created_at", "updated_at", "activity", "shared"),
            *("role", "current", "pinned", "archived", "unread", "running", "model_key"),
        )

    @classmethod
    def of(cls, members: Sequence[Member]) -> list[dict[str, Any]]:
        ids = [member.conversation_id for member in members]
        sizes = Member.objects.filter(conversation__in=ids).values_list("conversation").annotate(Count("pk"))
        sessions = StreamSession.objects.unfinished().filter(lane__in=map(str, ids))
        in_turn = sessions.order_by(F("started_at").asc(nulls_last=True), "created_at", "pk")
        lanes: dict[str, list[Any]] = {}
        for session in in_turn.values("lane", "status", "pk", "user", "user__username"):
            lanes.setdefault(session["lane"], []).append(session)
        return list(cls(members, many=True, context={"sizes": dict(sizes), "lanes": lanes}).data)

    def get_title(self, member: Member) -> str:
        return member.conversation.title_for(member.user_id)

    def get_activity(self, member: Member) -> str | None:
        statuses = {session["status"] for session in self.context["lanes"].get(member.conversation.lane, [])}
        return ("waiting" if Status.WAITING in statuses else "replying") if statuses else None

    def get_running(self, member: Member) -> dict[str, Any] | None:
        """The reply whose turn it is, on any branch. The conversation's other unfinished ones wait for it."""
        sessions = self.context["lanes"].get(member.conversation.lane)
        if not sessions:
            return None
        first = sessions[0]
        return {"id": first["pk"], "author": {"id": first["user"], "username": first["user__username"]}}

    def get_shared(self, member: Member) -> bool:
        return bool(self.context["sizes"].get(member.conversation_id, 0) > 1)


class MemberSerializer(serializers.ModelSerializer[Member]):
    id = serializers.UUIDField(source="user_id")
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Member
        fields = ("id", "username", "role", "joined_at")


class ConversationFilter(serializers.Serializer[None]):
    q = TextField(max_length=1000, allow_blank=True, default="")
    archived = serializers.BooleanField(allow_null=True, default=None)
    pinned = serializers.BooleanField(allow_null=True, default=None)


class MessageFilter(serializers.Serializer[None]):
    start = IdField(default=None)
    forks = serializers.BooleanField(default=False)


class BranchFilter(serializers.Serializer[None]):
    end = IdField(default=None)
    through = IdField(default=None)

    def validate(self, wanted: dict[str, Any]) -> dict[str, Any]:
        if wanted["end"] and wanted["through"]:
            raise serializers.ValidationError("Give either end or through.")
        return wanted


class NewConversation(serializers.Serializer[None]):
    id = IdField(required=False, source="key")
    temporary = FlagField(required=False)
    title = TextField(max_length=TITLE_CHARACTERS, allow_blank=True, required=False)


class ConversationChanges(serializers.Serializer[None]):
    title = TextField(max_length=TITLE_CHARACTERS, allow_blank=True, required=False)
    current = IdField(required=False)
    pinned = FlagField(required=False)
    archived = FlagField(required=False)
    unread = FlagField(required=False)


class NamedUser(serializers.Serializer[None]):
    username = TextField(max_length=150)


class NewMember(NamedUser):
    role = serializers.ChoiceField([Member.Role.EDITOR, Member.Role.VIEWER])
