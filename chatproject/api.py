"""How the API reads a request and picks its format."""

import json
from collections.abc import Iterable
from typing import IO, Any

from rest_framework import exceptions, negotiation, parsers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from plumbing.json_size import measure

MOST_VALUES = 500_000  # the AI SDK posts a whole conversation: ten for each of its most messages


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        data = stream.read()
        if len(data) > MOST_VALUES and measure(data, MOST_VALUES).values > MOST_VALUES:
            raise exceptions.ParseError(f"The body has more than {MOST_VALUES:,} JSON values.")
        try:
            body = json.loads(data.decode("utf-8-sig", "surrogatepass"))
        except RecursionError:
            raise exceptions.ParseError("The body is nested too deeply.") from None
        except ValueError as error:
            where = (
                f" (line {error.lineno}, column {error.colno})"
                if isinstance(error, json.JSONDecodeError)
                else ""
            )
            raise exceptions.ParseError(f"The body is not valid JSON{where}.") from None
        if not isinstance(body, dict):
            raise exceptions.ParseError("The body must be a JSON object.")
        return body


class AlwaysJSON(negotiation.DefaultContentNegotiation):
    """A client that accepts only an event stream still gets its errors as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
