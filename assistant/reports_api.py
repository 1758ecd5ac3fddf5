from rest_framework.request import Request
from rest_framework.response import Response

from assistant import reports
from conversations.api.base import View


class OwnUsage(View):
    def get(self, request: Request) -> Response:
        return Response(reports.statement_of(self.user.pk).as_json())
