"""Rewrites or leaves out each tool over which a provider would refuse the whole request."""

import json

import mcp_types as types
from jsonschema import Draft202012Validator, SchemaError

from toolkit.mcp.listing import MOST_TOOLS, Listed, Listing
from toolkit.mcp.wire.mending import BEYOND_MENDING
from toolkit.mcp.wire.portable_schema import portable
from toolkit.mcp.wire.schema import Schema

SCHEMA_BYTES = 64 * 2**10
DESCRIPTION_CHARACTERS = 8000
NOT_VALID = "its schema is not valid"


def vet(tools: list[types.Tool]) -> Listing:
    listing = Listing()
    for tool in {tool.name: tool for tool in tools[:MOST_TOOLS]}.values():
        try:
            listing.tools.append(_listed(tool))
        except ValueError as error:
            listing.left_out.append(f"The tool {tool.name[:64]!r} is left out: {error}.")
    if len(tools) > MOST_TOOLS:
        listing.left_out.append(f"Only its first {MOST_TOOLS} tools are offered.")
    return listing


def _listed(tool: types.Tool) -> Listed:
    if BEYOND_MENDING in (tool.meta or {}):
        raise ValueError(NOT_VALID)
    try:
        _check_size(tool.input_schema)
        schema = Schema(tool.input_schema)
        offered = portable(tool.input_schema)
        _check_size(offered.parameters)
        Draft202012Validator.check_schema(offered.parameters, format_checker=None)  # type: ignore[arg-type]
    except (SchemaError, RecursionError, TypeError, AttributeError):
        raise ValueError(NOT_VALID) from None
    paragraphs = filter(None, [tool.description or tool.title, *offered.choices])
    description = "\n\n".join(paragraphs)[:DESCRIPTION_CHARACTERS]
    return Listed(tool.name, description, offered.parameters, schema.check, offered.own_names)


def _check_size(schema: object) -> None:
    if len(json.dumps(schema)) > SCHEMA_BYTES:
        raise ValueError(f"its schema is over {SCHEMA_BYTES // 2**10} KiB")
