from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assistant.actions import instructions
from assistant.catalog import assistants
from assistant.catalog.assistant_reader import Reader
from assistant.models import INSTRUCTIONS_CHARACTERS, Preferences
from plumbing.api import View
from plumbing.fields import FlagField, TextField


class PreferencesSerializer(serializers.Serializer):  # type: ignore[type-arg]
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS, allow_blank=True, required=False)
    recall = FlagField(required=False)


class AssistantChanges(serializers.Serializer[None]):
    name = TextField(max_length=instructions.NAME_CHARACTERS, required=False)
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS, required=False)
    model = TextField(max_length=500, required=False, allow_null=True)
    group = TextField(max_length=150, required=False, allow_null=True)


class NewAssistant(AssistantChanges):
    name = TextField(max_length=instructions.NAME_CHARACTERS)
    instructions = TextField(max_length=INSTRUCTIONS_CHARACTERS)


class OwnPreferences(View):
    def get(self, request: Request) -> Response:
        return Response(PreferencesSerializer(Preferences.of(self.user.pk)).data)

    def patch(self, request: Request) -> Response:
        preferences = instructions.update_preferences(self.user, **self.parse(PreferencesSerializer))
        return Response(PreferencesSerializer(preferences).data)


class AssistantList(View):
    def get(self, request: Request) -> Response:
        reader, saved = Reader(self.user), assistants.visible_assistants(self.user.pk).select_related("owner")
        return self.listing(saved, "created_at", lambda page: [reader.describe(each) for each in page])

    def post(self, request: Request) -> Response:
        saved = instructions.create_assistant(self.user, **self.parse(NewAssistant))
        return Response(Reader(self.user).describe(saved), 201)


class AssistantDetail(View):
    def get(self, request: Request, assistant: UUID) -> Response:
        return Response(Reader(self.user).describe(assistants.visible_assistant(self.user.pk, assistant)))

    def patch(self, request: Request, assistant: UUID) -> Response:
        saved = instructions.update_assistant(self.user, assistant, **self.parse(AssistantChanges))
        return Response(Reader(self.user).describe(saved))

    def delete(self, request: Request, assistant: UUID) -> Response:
        instructions.delete_assistant(self.user, assistant)
        return Response(status=204)
