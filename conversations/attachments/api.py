import io
from typing import IO, Any, cast
from uuid import UUID

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.attachments import actions, limits, names
from conversations.attachments.serving import bytes_response, file_response
from conversations.attachments.shared_copy import open_shared_copy
from conversations.attachments.upload import upload
from conversations.models import Attachment
from plumbing.api import View
from plumbing.errors import NotFound
from plumbing.fields import TextField

# Should a browser show one as a page all the same, it can run and load nothing.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Upload(serializers.Serializer[None]):
    name = TextField(max_length=limits.NAME_CHARACTERS)


class Unread(BaseParser):
    """Leaves a body of any type in `request.stream`, even when the CSRF check looks for a form."""

    media_type = "*/*"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        return {}


def _described(attachment: Attachment) -> dict[str, Any]:
    fields = {field: getattr(attachment, field) for field in ("id", "name", "media_type", "size")}
    return fields | {"url": actions.url_of(attachment)}


def _headers(name: str, *, inline: bool) -> dict[str, str]:
    return INERT | {"Content-Disposition": str(content_disposition_header(not inline, name))}


def _shared_image(attachment: Attachment, reader: UUID) -> StreamingHttpResponse:
    copy = open_shared_copy(attachment, reader)
    headers = _headers(names.for_image(attachment.name, copy.media_type), inline=True)
    return bytes_response(lambda: copy.file, copy.size, copy.media_type, headers)


class AttachmentList(View):
    parser_classes = [Unread]

    def get(self, request: Request) -> Response:
        unsent = self.user.attachments.filter(message=None).defer("text")
        return self.listing(unsent, "-created_at", lambda page: list(map(_described, page)))

    def post(self, request: Request) -> Response:
        name = self.parse(Upload, request.query_params)["name"]
        attachment = upload(self.user, name, cast(IO[bytes], request.stream or io.BytesIO()))
        return Response(_described(attachment), status=201)


class AttachmentDetail(View):
    def get(self, request: Request, attachment: UUID) -> StreamingHttpResponse:
        found = actions.visible_attachment(self.user, attachment)
        try:
            if found.is_image and found.user_id != self.user.pk:
                return _shared_image(found, self.user.pk)
            return file_response(found.file, found.media_type, _headers(found.name, inline=found.is_image))
        except FileNotFoundError:
            raise NotFound("This file is missing from the server's storage.") from None

    def delete(self, request: Request, attachment: UUID) -> Response:
        actions.remove(self.user, attachment)
        return Response(status=204)
