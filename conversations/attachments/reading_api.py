"""What a model gets of a file, so that people can check it."""

import io
import re
from functools import cached_property
from itertools import islice
from typing import cast
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.attachments import actions, rereading, texts
from conversations.attachments.pictures import pictures_of
from conversations.attachments.serving import INERT, bytes_response
from conversations.attachments.shared_copy import text_for
from conversations.models import Attachment
from extraction.encodings import CHOICES
from plumbing.api import View
from plumbing.database import release_connection
from plumbing.errors import NotFound
from plumbing.openapi import BYTES, refusal

PAGE_CHARACTERS = 50_000
SAMPLE_PIECES = 3
AROUND_SPECIAL_CHARACTER = re.compile(r"[^\x00-\x7f].{0,40}")


class EncodingSerializer(serializers.Serializer[tuple[str, str]]):
    id = serializers.CharField()
    name = serializers.CharField()


class FileReadingSerializer(serializers.Serializer[Attachment]):
    """What a model gets of a file."""

    text = serializers.SerializerMethodField(help_text="The part that was asked for.")
    next = serializers.SerializerMethodField(help_text="Where the rest of it starts, if there is more.")
    size = serializers.IntegerField(source="file_text.size", help_text="Of all the text, in bytes.")
    pictures = serializers.SerializerMethodField(help_text="The addresses of an image's pieces, in order.")
    left_out = serializers.SerializerMethodField(help_text='Such as "2 charts, 1 picture".')
    percent = serializers.SerializerMethodField(help_text="Null unless OCR is still reading it.")
    encoding = serializers.SerializerMethodField(help_text="Null for Unicode.")
    sample = serializers.SerializerMethodField(help_text="Some of the text that depends on the encoding.")
    encodings = serializers.SerializerMethodField(help_text="Those that you can pick instead.")

    def get_text(self, attachment: Attachment) -> str:
        return self._text[self.context["start"] : self._end] if self.context["characters"] else ""

    def get_next(self, attachment: Attachment) -> int | None:
        has_more = len(self._text) > self._end if self._end else attachment.file_text.size
        return self._end if has_more else None

    @cached_property
    def _text(self) -> str:
        return text_for(cast(Attachment, self.instance), self.context["reader"])

    @property
    def _end(self) -> int:
        return int(self.context["start"] + self.context["characters"])

    def get_pictures(self, attachment: Attachment) -> list[str]:
        return [f"{actions.url_of(attachment)}pictures/{number}/" for number in range(attachment.pieces)]

    def get_left_out(self, attachment: Attachment) -> str:
        return texts.describe_left_out(attachment.file_text)

    def get_percent(self, attachment: Attachment) -> int | None:
        return attachment.recognition.percent if attachment.recognition else None

    @extend_schema_field(EncodingSerializer(allow_null=True))
    def get_encoding(self, attachment: Attachment) -> dict[str, str] | None:
        encoding = attachment.file_text.encoding
        return {"id": encoding, "name": CHOICES.get(encoding, encoding)} if encoding else None

    def get_sample(self, attachment: Attachment) -> str:
        return _sample_of(attachment.text) if attachment.file_text.encoding else ""

    @extend_schema_field(EncodingSerializer(many=True))
    def get_encodings(self, attachment: Attachment) -> list[dict[str, str]]:
        may_pick = attachment.user_id == self.context["reader"] and rereading.has_choice_of_encoding(
            attachment
        )
        return [{"id": key, "name": name} for key, name in CHOICES.items()] if may_pick else []


def _sample_of(text: str) -> str:
    """Every encoding reads ASCII alike, so it shows the first places that hold something else."""
    samples, end = [], 0
    for found in islice(AROUND_SPECIAL_CHARACTER.finditer(text), SAMPLE_PIECES):
        start = max(text.rfind("\n", 0, found.start()) + 1, found.start() - 20, end)
        samples.append(text[start : (end := found.end())])
    return "\n".join(samples)


class TextRange(serializers.Serializer[None]):
    start = serializers.IntegerField(min_value=0, max_value=2**31, default=0, help_text="In code points.")
    characters = serializers.IntegerField(min_value=0, max_value=2**31, default=PAGE_CHARACTERS)


class EncodingPick(serializers.Serializer[None]):
    encoding = serializers.ChoiceField(list(CHOICES))


class AttachmentReading(View):
    @extend_schema(
        "getAttachmentReading", tags=["Files"], parameters=[TextRange], responses={200: FileReadingSerializer}
    )
    def get(self, request: Request, attachment: UUID) -> Response:
        """What a model gets of a file."""
        wanted = self.parse(TextRange, request.query_params.dict())
        return self.respond(
            FileReadingSerializer, actions.visible_attachment(self.user, attachment), **wanted
        )

    @extend_schema(
        "changeAttachmentEncoding",
        tags=["Files"],
        request=EncodingPick,
        responses={
            200: FileReadingSerializer,
            400: refusal("`bad_request`, `over_quota`, or a code with which an upload is refused."),
            403: refusal("It is someone else's file."),
            409: refusal("`no_encoding` or `preserved`."),
        },
    )
    def put(self, request: Request, attachment: UUID) -> Response:
        """Read your file again in another encoding.

        If it has been sent, later replies get the new text.
        """
        encoding = self.parse(EncodingPick)["encoding"]
        with actions.in_storage():
            changed = rereading.change_encoding(self.user, attachment, encoding)
        return self.respond(FileReadingSerializer, changed, start=0, characters=PAGE_CHARACTERS)


class AttachmentPicture(View):
    @extend_schema(
        "downloadAttachmentPicture",
        tags=["Files"],
        responses={(200, "*/*"): OpenApiResponse(BYTES, "A PNG or a JPEG.")},
    )
    def get(self, request: Request, attachment: UUID, number: int) -> StreamingHttpResponse:
        """An image, or a piece of it, as a model is shown it.

        Every browser can show it, so it is also the preview of a HEIC or TIFF file.
        """
        found = actions.visible_attachment(self.user, attachment)
        if number >= found.pieces:
            raise NotFound("This file has no such picture.")
        release_connection()
        with actions.in_storage():
            media_type, picture = pictures_of(found)[number]
        return bytes_response(lambda: io.BytesIO(picture), len(picture), media_type, INERT)
