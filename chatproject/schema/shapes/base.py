from typing import Any

from rest_framework.serializers import (
    CharField,
    Serializer,
)


class Shape(Serializer[Any]):
    pass


class Problem(Shape):
    code = CharField()
    message = CharField()


class Error(Shape):
    error = Problem()
