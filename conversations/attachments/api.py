import io
from typing import IO, Any, cast
from uuid import UUID

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import (
    OpenApiResponse,
    extend_schema,
)
from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.attachments import actions, limits, names, texts
from conversations.attachments.serving import INERT, bytes_response, file_response
from conversations.attachments.shared_copy import needs_shared_copy, open_shared_copy, text_for
from conversations.attachments.upload import upload
from conversations.models import Attachment
from plumbing.api import View
from plumbing.fields import TextField
from plumbing.openapi import BYTES, CURSOR, FILE, refusal
from plumbing.serializers import list_of


class AttachmentSerializer(serializers.Serializer[Attachment]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    media_type = serializers.CharField(help_text="By its content, whatever the sender claimed.")
    size = serializers.IntegerField(help_text="In bytes.")
    url = serializers.SerializerMethodField()
    encoding = serializers.SerializerMethodField(help_text="The one it was read in. Null for Unicode.")
    left_out = serializers.SerializerMethodField(help_text='What a model does not get, such as "2 charts".')

    def get_encoding(self, attachment: Attachment) -> str | None:
        return attachment.file_text.encoding or None

    def get_left_out(self, attachment: Attachment) -> str:
        return texts.describe_left_out(attachment.file_text)

    def get_url(self, attachment: Attachment) -> str:
        return actions.url_of(attachment)


class Upload(serializers.Serializer[None]):
    name = TextField(max_length=limits.NAME_CHARACTERS)


class Unread(BaseParser):
    """Leaves a body of any type in `request.stream`, even when the CSRF check looks for a form."""

    media_type = "*/*"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        return {}


def _headers(name: str, *, inline: bool) -> dict[str, str]:
    return INERT | {"Content-Disposition": str(content_disposition_header(not inline, name))}


def _inert_type(media_type: str) -> str:
    return "text/plain" if media_type in ("text/html", "message/rfc822", "multipart/related") else media_type


def _shared_copy(attachment: Attachment, reader: UUID) -> StreamingHttpResponse:
    copy = open_shared_copy(attachment, reader)
    if copy.media_type.startswith("image/"):
        name = names.for_image(attachment.name, copy.media_type)
    else:
        name = attachment.name if copy.media_type == attachment.media_type else f"{attachment.name}.txt"
    headers = _headers(name, inline=attachment.is_image)
    return bytes_response(lambda: copy.file, copy.size, _inert_type(copy.media_type), headers)


def _redacted(attachment: Attachment, reader: UUID) -> StreamingHttpResponse:
    text = text_for(attachment, reader).encode()
    headers = _headers(f"{attachment.name.removesuffix('.txt')}.txt", inline=False)
    return bytes_response(lambda: io.BytesIO(text), len(text), attachment.media_type, headers)


class AttachmentList(View):
    parser_classes = [Unread]

    @extend_schema(
        "listAttachments",
        tags=["Files"],
        parameters=[CURSOR],
        responses={200: list_of(AttachmentSerializer)},
    )
    def get(self, request: Request) -> Response:
        """Your files that are not yet sent."""
        unsent = Attachment.objects.described().filter(user=self.user, message=None)
        return self.respond(list_of(AttachmentSerializer), self.paginate(unsent, "-created_at"))

    @extend_schema(
        "uploadAttachment",
        tags=["Files"],
        parameters=[Upload],
        request=FILE,
        responses={
            201: AttachmentSerializer,
            400: refusal(
                "`encrypted`, `no_text`, `damaged`, `unsupported`, `empty`, `too_slow`, "
                "`over_quota` or `bad_request`."
            ),
            429: refusal("`too_many` files are not yet sent."),
        },
    )
    def post(self, request: Request) -> Response:
        """Upload a file.

        The body is its bytes, not a form. Then list its id in a message's `attachments`. Text that is not
        Unicode is read in an encoding of the languages in `Accept-Language`.
        """
        name = self.parse(Upload, request.query_params)["name"]
        body = cast(IO[bytes], request.stream or io.BytesIO())
        attachment = upload(self.user, name, body, self.languages)
        return self.respond(AttachmentSerializer, attachment, 201)


class AttachmentDetail(View):
    @extend_schema(
        "downloadAttachment",
        tags=["Files"],
        responses={
            (200, "*/*"): OpenApiResponse(BYTES, "Only images are inline. HTML and SVG come as plain text."),
            403: refusal("Only its uploader can download it."),
        },
    )
    def get(self, request: Request, attachment: UUID) -> StreamingHttpResponse:
        """A file's bytes.

        For you until it is sent, and then for the members of its conversation. They get a copy in which no
        photo has its metadata. If none can be made, they get its text, or 403 if it has none. A redacted file
        comes as its text.
        """
        found = actions.visible_attachment(self.user, attachment)
        if not found.file:
            return _redacted(found, self.user.pk)
        with actions.in_storage():
            if needs_shared_copy(found, self.user.pk):
                return _shared_copy(found, self.user.pk)
            headers = _headers(found.name, inline=found.is_image)
            return file_response(found.file, _inert_type(found.media_type), headers)

    @extend_schema(
        "deleteAttachment",
        tags=["Files"],
        responses={204: None, 409: refusal("`already_sent` or `preserved`.")},
    )
    def delete(self, request: Request, attachment: UUID) -> Response:
        """Delete a file that is not yet sent."""
        actions.remove(self.user, attachment)
        return Response(status=204)
