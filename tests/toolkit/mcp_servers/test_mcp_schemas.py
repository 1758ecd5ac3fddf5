import mcp_types as types
import pytest
from jsonschema import Draft202012Validator

from assistant.tools.base import ToolError
from toolkit.mcp.wire.vetting import vet

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
DRAFT_4, DRAFT_7 = (f"http://json-schema.org/draft-0{number}/schema#" for number in (4, 7))


def listing_of(schema):
    return vet([types.Tool(name="t", description="Finds.", input_schema={"type": "object"} | schema)])


def needs(**properties):
    return {"properties": properties, "required": list(properties)}


def optional(**properties):
    return {"properties": properties}


FILE, PAGE = needs(kind={"const": "file"}, path=TEXT), needs(kind={"enum": ["page"]}, url=TEXT)
KINDS = {"anyOf": [{"const": "file"}, {"enum": ["page"]}]}
FILE_OR_PAGE = optional(kind=KINDS, path=TEXT, url=TEXT) | {"required": ["kind"]}
A_PAGE = {"kind": "page", "url": "u"}
NODE = optional(child={"$ref": "#/$defs/Node"})
PLAIN = needs(items=TEXT, anyOf={"default": {"$ref": "text"}}) | {"additionalProperties": False}

# The server's schema, what a model is offered, and arguments that fit.
CASES = {
    "plain, with keywords as names": (PLAIN, PLAIN, {"items": "a", "anyOf": 1}),
    "anyOf": ({"anyOf": [FILE, PAGE, {"type": "null"}]}, FILE_OR_PAGE, A_PAGE),
    "oneOf by reference": (
        {
            "oneOf": [{"$ref": "#/$defs/File"}, {"$ref": "#/$defs/Page"}],
            "$defs": {"File": FILE, "Page": PAGE},
        },
        FILE_OR_PAGE,
        A_PAGE,
    ),
    "either of two": (
        optional(a=TEXT, b=TEXT) | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        optional(a=TEXT, b=TEXT),
        {"b": "x"},
    ),
    "allOf": (
        {"allOf": [needs(a=TEXT), needs(a={"maxLength": 3}, b=NUMBER)]},
        needs(a=TEXT | {"maxLength": 3}, b=NUMBER),
        {"a": "x", "b": 1},
    ),
    "a condition": (
        optional(a=TEXT) | {"if": needs(a={"const": "x"}), "then": needs(b=NUMBER), "not": needs(c={})},
        optional(a=TEXT, b=NUMBER),
        {"a": "y"},
    ),
    "a root that refers to a tree": (
        {
            "$ref": "#/definitions/Node",
            "definitions": {"Node": optional(child={"$ref": "#/definitions/Node"})},
        },
        NODE | {"$defs": {"Node": NODE}},
        {"child": {"child": {}}},
    ),
    "a reference into a branch": (
        {"anyOf": [needs(a=TEXT), needs(b={"$ref": "#/anyOf/0/properties/a"})]},
        optional(a=TEXT, b={"$ref": "#/$defs/a"}) | {"$defs": {"a": TEXT}},
        {"b": "x"},
    ),
    "references that lead nowhere": (
        optional(a={"$ref": "#/$defs/Gone"}, b={"$ref": "other.json#/b", "title": "B"}),
        optional(a={}, b={"title": "B"}),
        {},
    ),
    "an array without items": (
        optional(a={"anyOf": [{"type": ["array", "null"]}]}, b=True),
        optional(a={"anyOf": [{"type": ["array", "null"], "items": {}}]}, b={}),
        {"a": [1]},
    ),
    "an older tuple": (
        optional(a={"type": "array", "items": [TEXT, NUMBER], "additionalItems": False})
        | {"$schema": DRAFT_7},
        optional(a={"type": "array", "items": {"anyOf": [TEXT, NUMBER]}}),
        {"a": ["x", 1]},
    ),
    "an older bound": (
        optional(a={"minimum": 0, "exclusiveMinimum": True}) | {"$schema": DRAFT_4},
        optional(a={"minimum": 0}),
        {"a": 1},
    ),
    "a pattern that OpenAI cannot read": (
        optional(a=TEXT | {"pattern": r"^\p{L}+$"}, b={"pattern": "^(?:a|b)$"}),
        optional(a=TEXT, b={"pattern": "^(?:a|b)$"}),
        {"a": "é"},
    ),
    "names that are refused": (
        needs(**{"$top": NUMBER, "_top": TEXT, "x" * 70: TEXT}),
        needs(**{"_top_1": NUMBER, "_top": TEXT, "x" * 64: TEXT}),
        {"_top_1": 1, "_top": "a", "x" * 64: "b"},
    ),
}


@pytest.mark.parametrize(("schema", "offered", "arguments"), CASES.values(), ids=CASES)
def test_a_model_is_offered_a_plain_object_that_takes_what_the_server_takes(schema, offered, arguments):
    (tool,) = listing_of(schema).tools

    assert tool.parameters == {"type": "object"} | offered
    Draft202012Validator(tool.parameters).validate(arguments)
    tool.check(arguments)


def test_a_choice_is_told_to_the_model_and_still_checked():
    (tool,) = listing_of({"oneOf": [FILE, PAGE]}).tools

    assert tool.description.endswith('arguments: (kind="file", path) or (kind="page", url).')
    with pytest.raises(ToolError, match="Bad arguments"):
        tool.check({"kind": "file", "url": "u"})


def test_a_schema_that_would_never_end_is_left_out():
    doubling = {str(level): {"allOf": [{"$ref": f"#/$defs/{level + 1}"}] * 2} for level in range(50)}

    for schema in ({"$ref": "#"}, {"$ref": "#/$defs/0", "$defs": doubling}):
        listing = listing_of(schema)
        assert (listing.tools, len(listing.left_out)) == ([], 1)
