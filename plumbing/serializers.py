"""What responses of every kind share: errors, lists, and JSON that is sent as it is stored."""

import functools
from typing import Any

from rest_framework import serializers

Serializer = type[serializers.Serializer[Any]]


# Its fields describe the JSON and do not filter it, so that a key which an extension adds gets through.
class StoredJSONSerializer(serializers.Serializer[Any]):
    def to_representation(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored


class ProblemSerializer(StoredJSONSerializer):
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer[Any]):
    error = ProblemSerializer()


def next_page_field() -> serializers.URLField:
    return serializers.URLField(allow_null=True, help_text="The next page, if there is one.")


@functools.cache
def list_of(item: Serializer) -> Serializer:
    """The serializer of `{"results", "next"}`. That of `LinkSerializer` is called `LinkList`."""
    name = item.__name__.removesuffix("Serializer")
    fields = {"results": item(many=True), "next": next_page_field()}
    return type(f"{name}List", (serializers.Serializer,), fields)
