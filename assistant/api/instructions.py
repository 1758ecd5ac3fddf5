from typing import Any
from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assistant.actions import instructions
from assistant.catalog import assistants
from assistant.catalog.assistant_reader import Reader
from assistant.models import INSTRUCTIONS_CHARACTERS, Preferences
from conversations import deleting
from conversations.api.messages import Deletion
from conversations.serializers import PersonSerializer
from conversations.sources.api import REPLIES, ReplyList
from plumbing.api import View
from plumbing.errors import Invalid
from plumbing.fields import FlagField, TextField
from plumbing.openapi import CURSOR, PRESERVED, TOO_MANY
from plumbing.serializers import list_of


class PreferencesSerializer(serializers.Serializer):  # type: ignore[type-arg]
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS, allow_blank=True, required=False)
    recall = FlagField(required=False)


class AssistantSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    instructions = serializers.CharField()
    model = serializers.CharField(
        allow_null=True, help_text="Null for each user's default, or if it is not available."
    )
    model_key = serializers.UUIDField(allow_null=True, help_text="Null for each user's default.")
    model_label = serializers.CharField(allow_null=True)
    available = serializers.BooleanField(help_text="Whether you may use its model.")
    group = serializers.CharField(allow_null=True, help_text="The name of the group that it is shared with.")
    owner = PersonSerializer()
    mine = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class AssistantChanges(serializers.Serializer[None]):
    name = TextField(max_length=instructions.NAME_CHARACTERS, required=False)
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS, required=False)
    model = TextField(max_length=500, required=False, allow_null=True)
    group = TextField(max_length=150, required=False, allow_null=True)


class NewAssistant(AssistantChanges):
    name = TextField(max_length=instructions.NAME_CHARACTERS)
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS)


class OwnPreferences(View):
    @extend_schema("getPreferences", tags=["Account"], responses={200: PreferencesSerializer})
    def get(self, request: Request) -> Response:
        """Your preferences.

        `recall` says whether models may search your earlier conversations.
        """
        return self.respond(PreferencesSerializer, Preferences.of(self.user.pk))

    @extend_schema(
        "updatePreferences",
        tags=["Account"],
        parameters=[Deletion],
        request=PreferencesSerializer,
        responses={200: PreferencesSerializer, 409: PRESERVED},
    )
    def patch(self, request: Request) -> Response:
        """Change your preferences.

        Empty `instructions` delete them, and only then is `derived` allowed.
        """
        changes = self.parse(PreferencesSerializer)
        derived = self.parse(Deletion, request.query_params.dict())["derived"]
        if derived and changes.get("instructions") != "":
            raise Invalid("To delete the replies too, set `instructions` to an empty text.", field="derived")
        preferences = instructions.update_preferences(self.user, **changes)
        if derived:
            deleting.delete_derived(self.user, [self.user.pk])
        return self.respond(PreferencesSerializer, preferences)


class DerivedFromInstructions(ReplyList):
    @extend_schema(
        "listDerivedFromInstructions", tags=["Account"], parameters=[CURSOR], responses={200: REPLIES}
    )
    def get(self, request: Request) -> Response:
        """Your replies that drew on your personal instructions."""
        return self.respond_with(deleting.derived_from(self.user, [self.user.pk]))


class AssistantList(View):
    @extend_schema(
        "listAssistants",
        tags=["Models and assistants"],
        parameters=[CURSOR],
        responses={200: list_of(AssistantSerializer)},
    )
    def get(self, request: Request) -> Response:
        """Your assistants, and those shared with you."""
        page = self.paginate(
            assistants.visible_assistants(self.user.pk).select_related("owner"), "created_at"
        )
        page["results"] = list(map(Reader(self.user).describe, page["results"]))
        return self.respond(list_of(AssistantSerializer), page)

    @extend_schema(
        "createAssistant",
        tags=["Models and assistants"],
        request=NewAssistant,
        responses={201: AssistantSerializer, 429: TOO_MANY},
    )
    def post(self, request: Request) -> Response:
        """Save an assistant.

        `group` is the name of one of your groups, to share it with.
        """
        saved = instructions.create_assistant(self.user, **self.parse(NewAssistant))
        return self.respond(AssistantSerializer, Reader(self.user).describe(saved), 201)


class AssistantDetail(View):
    @extend_schema("getAssistant", tags=["Models and assistants"], responses={200: AssistantSerializer})
    def get(self, request: Request, assistant: UUID) -> Response:
        """An assistant."""
        saved = assistants.visible_assistant(self.user.pk, assistant)
        return self.respond(AssistantSerializer, Reader(self.user).describe(saved))

    @extend_schema(
        "updateAssistant",
        tags=["Models and assistants"],
        request=AssistantChanges,
        responses={200: AssistantSerializer, 409: PRESERVED},
    )
    def patch(self, request: Request, assistant: UUID) -> Response:
        """Change an assistant.

        For its owner.
        """
        saved = instructions.update_assistant(self.user, assistant, **self.parse(AssistantChanges))
        return self.respond(AssistantSerializer, Reader(self.user).describe(saved))

    @extend_schema(
        "deleteAssistant",
        tags=["Models and assistants"],
        parameters=[Deletion],
        responses={204: None, 409: PRESERVED},
    )
    def delete(self, request: Request, assistant: UUID) -> Response:
        """Delete an assistant.

        For its owner.
        """
        derived = self.parse(Deletion, request.query_params.dict())["derived"]
        instructions.delete_assistant(self.user, assistant)
        if derived:
            deleting.delete_derived(self.user, [assistant])
        return Response(status=204)


class DerivedFromAssistant(ReplyList):
    @extend_schema(
        "listDerivedFromAssistant",
        tags=["Models and assistants"],
        parameters=[CURSOR],
        responses={200: REPLIES},
    )
    def get(self, request: Request, assistant: UUID) -> Response:
        """Your replies that drew on this assistant's instructions."""
        assistants.visible_assistant(self.user.pk, assistant)
        return self.respond_with(deleting.derived_from(self.user, [assistant]))
