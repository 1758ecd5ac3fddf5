import io
from typing import IO, Any, cast
from uuid import UUID

import msgspec
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.attachments.api import Unread
from conversations.imports.queue import request_import
from conversations.imports.summary import Summary
from conversations.models import Import
from plumbing.api import View
from plumbing.errors import NotFound


def _described(job: Import) -> dict[str, Any]:
    fields = {field: getattr(job, field) for field in ("id", "status", "percent", "error", "created_at")}
    summary = msgspec.to_builtins(msgspec.convert(job.summary, Summary))
    return fields | {"summary": summary}


class ImportList(View):
    parser_classes = [Unread]

    def get(self, request: Request) -> Response:
        return self.listing(self.user.imports.all(), "-created_at", lambda page: list(map(_described, page)))

    def post(self, request: Request) -> Response:
        job = request_import(self.user, cast(IO[bytes], request.stream or io.BytesIO()))
        return Response(_described(job), status=201)


class ImportDetail(View):
    def get(self, request: Request, job: UUID) -> Response:
        if found := self.user.imports.filter(pk=job).first():
            return Response(_described(found))
        raise NotFound("There is no such import.")
