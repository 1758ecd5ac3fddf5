"""A conversation as a file. It is written as it is sent, so its size costs no memory."""

import unicodedata
from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request

from conversations import access
from conversations.download.document import Document
from conversations.download.json_file import ConversationFileSerializer, JsonFile
from conversations.download.markdown_file import MarkdownFile
from plumbing import database
from plumbing.api import View
from plumbing.database import release_connection

FORMATS: dict[str, type[Document]] = {"markdown": MarkdownFile, "json": JsonFile}
MESSAGES_AT_ONCE = 20
NAME_CHARACTERS = 60  # file systems allow 255 bytes, and a character takes up to four


class Wanted(serializers.Serializer[None]):
    format = serializers.ChoiceField(list(FORMATS), default="markdown")


class Download(View):
    @extend_schema(
        "downloadConversation",
        tags=["Files"],
        parameters=[Wanted],
        responses={
            (200, "text/markdown"): {"type": "string"},
            (200, "application/json"): ConversationFileSerializer,
        },
    )
    def get(self, request: Request, conversation: UUID) -> StreamingHttpResponse:
        """A conversation as a file.

        Markdown holds your current branch, and JSON every branch.
        """
        member = access.membership(self.user, conversation)
        document = FORMATS[self.parse(Wanted, request.query_params.dict())["format"]](member)
        name = f"{_file_name(document.title)}.{document.extension}"
        body = _body(document, document.opening(), document.message_ids())
        release_connection()
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return StreamingHttpResponse(body, content_type=document.media_type, headers=headers)


def _file_name(title: str) -> str:
    """Letters, their marks and digits, in any script."""
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in title)
    return "-".join(kept.split())[:NAME_CHARACTERS].rstrip("-") or "conversation"


async def _body(document: Document, opening: str, ids: list[UUID]) -> AsyncIterator[str]:
    yield opening
    separator = ""
    for start in range(0, len(ids), MESSAGES_AT_ONCE):
        for entry in await database.reads.run(_entries, document, ids[start : start + MESSAGES_AT_ONCE]):
            yield separator + entry
            separator = document.separator
    yield document.closing


def _entries(document: Document, ids: list[UUID]) -> list[str]:
    return [document.entry(message) for message in _load(document, ids)]


def _load(document: Document, ids: list[UUID]) -> Any:
    """Breaks the download off if the member was removed meanwhile, so that no part passes for the whole."""
    member = document.member
    access.membership(member.user, member.conversation_id)
    messages = access.visible_messages(member.user).filter(pk__in=ids).defer("text_key").order_by("position")
    return document.message_serializer(messages, many=True, context={"reader": member.user_id}).data
