"""Checks arguments against a server's schema. What cannot be checked safely here is left to the server."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pydantic_core
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry

from assistant.tools.base import Arguments, ToolError


class Schema:
    def __init__(self, schema: dict[str, Any]) -> None:
        """Raises `SchemaError`."""
        dialect = validators.validator_for(schema, default=Draft202012Validator)
        dialect.check_schema(schema, format_checker=None)  # type: ignore[call-arg]
        own = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
        # With an empty registry, no `$ref` is fetched.
        self._validator = validators.extend(dialect, {"pattern": _pattern})(own, registry=Registry())

    def check(self, arguments: Arguments) -> None:
        try:
            error = best_match(self._validator.iter_errors(arguments))
        except Exception:  # the schema's fault, such as a `$ref` that leads elsewhere or in a circle
            return
        if error:
            raise ToolError(f"Bad arguments at {error.json_path}: {error.message}.")


def _pattern(validator: object, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
    """In linear time. `re` can backtrack for hours, and holds up every thread meanwhile."""
    if isinstance(value, str):
        with suppress(pydantic_core.SchemaError):  # such as a look-ahead
            matcher = pydantic_core.SchemaValidator(pydantic_core.core_schema.str_schema(pattern=pattern))
            if not matcher.isinstance_python(value):
                yield ValidationError(f"it does not match {pattern!r}")
