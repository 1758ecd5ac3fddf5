from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from plumbing.text import clean_text


class TextField(serializers.CharField):
    """Takes only a string, and any string: what cannot be stored becomes U+FFFD."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(clean_text(data))


class FlagField(serializers.BooleanField):
    """DRF's own also takes numbers and words, and reads an empty form as all false."""

    default_empty_html = empty

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class IdField(serializers.UUIDField):
    """DRF's own also takes numbers."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class ListField(serializers.ListField):
    """DRF's own words an error for every wrong item, and only then looks at the length."""

    def run_child_validation(self, data: list[Any]) -> list[Any]:
        self.check_length(len(data))
        return [self.child.run_validation(item) for item in data]

    def check_length(self, length: int) -> None:
        if self.max_length and length > self.max_length:
            self.fail("max_length", max_length=self.max_length)
