"""Leaves out the tools over which a provider would refuse the whole request. Annotations are never read."""

import json

import mcp_types as types
from jsonschema import SchemaError

from assistant.tools.mcp.listing import MOST_TOOLS, Listed, Listing
from assistant.tools.mcp.wire.schema import Schema

SCHEMA_BYTES = 64 * 2**10
DESCRIPTION_CHARACTERS = 8000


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
    parameters = {"type": "object", "properties": {}} | tool.input_schema
    try:
        if len(json.dumps(parameters)) > SCHEMA_BYTES:
            raise ValueError(f"its schema is over {SCHEMA_BYTES // 2**10} KiB")
        schema = Schema(parameters)
    except (SchemaError, RecursionError, TypeError, AttributeError):
        raise ValueError("its schema is not valid") from None
    description = (tool.description or tool.title or "")[:DESCRIPTION_CHARACTERS]
    return Listed(tool.name, description, parameters, schema.check)
