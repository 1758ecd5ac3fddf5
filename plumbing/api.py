from typing import TYPE_CHECKING, Any, TypeVar

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import DataError
from django.db.models import Model, QuerySet
from django.utils.translation.trans_real import parse_accept_lang_header
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

if TYPE_CHECKING:
    from accounts.models import User

Row = TypeVar("Row", bound=Model)


class Page(CursorPagination):
    page_size = 50

    def __init__(self, ordering: str) -> None:
        self.ordering = ordering


class View(APIView):
    @property
    def user(self) -> "User":
        assert self.request.user.is_authenticated
        return self.request.user

    @property
    def languages(self) -> list[str]:
        """The caller's, the favourite first, whether or not we have a translation."""
        return [code for code, _ in parse_accept_lang_header(self.request.headers.get("Accept-Language", ""))]

    def parse(self, serializer: type[Serializer[None]], data: Any = None) -> dict[str, Any]:
        """The request's body, or `data`, validated."""
        parsed = serializer(data=self.request.data if data is None else data)
        parsed.is_valid(raise_exception=True)
        return dict(parsed.validated_data)

    def paginate(self, rows: QuerySet[Row], ordering: str) -> dict[str, Any]:
        """The page that the request asks for, as a `list_of` serializer takes it."""
        page = Page(ordering)
        try:
            found = page.paginate_queryset(rows, self.request) or []
        except (NotFound, ValueError, OverflowError, DataError, DjangoValidationError):
            raise ValidationError({"cursor": "This is not the cursor of a page."}) from None
        return {"results": found, "next": page.get_next_link()}

    def respond(
        self, serializer: type[Serializer[Any]], value: Any, status: int = 200, **context: Any
    ) -> Response:
        """Takes the serializer that the method's `@extend_schema` names for this status."""
        return Response(serializer(value, context={"reader": self.user.pk, **context}).data, status)
