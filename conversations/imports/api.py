import io
from typing import IO, Any, cast
from uuid import UUID

import msgspec
from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.attachments.api import Unread
from conversations.attachments.limits import NAME_CHARACTERS
from conversations.imports.queue import request_import
from conversations.imports.summary import FileProblem, NotedFile, Omission, Reason, Skipped, Summary
from conversations.models import Import
from plumbing.api import View
from plumbing.errors import NotFound
from plumbing.fields import TextField
from plumbing.openapi import CURSOR, FILE, refusal
from plumbing.serializers import ProblemSerializer, list_of


class SkippedSerializer(serializers.Serializer[Skipped]):
    name = serializers.CharField()
    reason = serializers.ChoiceField([reason.value for reason in Reason])


class NotedFileSerializer(serializers.Serializer[NotedFile]):
    name = serializers.CharField()
    title = serializers.CharField(help_text="Of its conversation, if it has one.")
    problem = serializers.ChoiceField([problem.value for problem in FileProblem])


class ImportSummarySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Of the export's file, if one was given.")
    conversations = serializers.IntegerField(help_text="How many were added.")
    messages = serializers.IntegerField()
    already_here = serializers.IntegerField(help_text="Messages that an earlier import added.")
    copies = serializers.IntegerField(
        help_text="How many of the added conversations are private copies of shared ones."
    )
    left_out = serializers.DictField(
        child=serializers.IntegerField(), help_text=f"Counts by kind: {', '.join(Omission)}."
    )
    skipped = serializers.DictField(
        child=serializers.IntegerField(), help_text="Counts of conversations or files, by reason."
    )
    skipped_names = SkippedSerializer(many=True)
    files = serializers.IntegerField(help_text="How many files and images were added.")
    files_already_here = serializers.IntegerField()
    file_problems = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="Counts of files by problem. An `unreadable` one was added, and the others were left out.",
    )
    file_names = NotedFileSerializer(many=True)

    def to_representation(self, stored: dict[str, Any]) -> dict[str, Any]:
        """An import that has not begun has stored no counts, and `Summary` has their defaults."""
        return super().to_representation(msgspec.convert(stored, Summary))


class ImportSerializer(serializers.Serializer[Import]):
    id = serializers.UUIDField()
    status = serializers.ChoiceField(Import.Status.values)
    percent = serializers.IntegerField()
    summary = ImportSummarySerializer()
    error = ProblemSerializer(allow_null=True)
    created_at = serializers.DateTimeField()


class ImportUpload(serializers.Serializer[None]):
    name = TextField(
        max_length=NAME_CHARACTERS, required=False, help_text="The file's name, for the summary."
    )


class ImportList(View):
    parser_classes = [Unread]

    @extend_schema(
        "listImports",
        tags=["Files"],
        parameters=[CURSOR],
        responses={200: list_of(ImportSerializer)},
    )
    def get(self, request: Request) -> Response:
        """Your recent imports."""
        return self.respond(list_of(ImportSerializer), self.paginate(self.user.imports.all(), "-created_at"))

    @extend_schema(
        "startImport",
        tags=["Files"],
        parameters=[ImportUpload],
        request=FILE,
        responses={
            201: ImportSerializer,
            429: refusal("`too_many`: another is under way, or you have made the most for a day."),
        },
    )
    def post(self, request: Request) -> Response:
        """Import chats.

        The body is the bytes of a ChatGPT, Claude, Open WebUI or Steadychat export, as ZIP or JSON. Read the
        import until it is `complete` or `failed`.
        """
        name = self.parse(ImportUpload, request.query_params).get("name", "")
        body = cast(IO[bytes], request.stream or io.BytesIO())
        job = request_import(self.user, name, body, self.languages)
        return self.respond(ImportSerializer, job, 201)


class ImportDetail(View):
    @extend_schema("getImport", tags=["Files"], responses={200: ImportSerializer})
    def get(self, request: Request, job: UUID) -> Response:
        """An import's progress and summary."""
        if found := self.user.imports.filter(pk=job).first():
            return self.respond(ImportSerializer, found)
        raise NotFound("There is no such import.")
