"""An OpenAPI document, without its prose, its limits and the names of its components."""

from tests.release.comparison import required


def describe(document):
    return {
        f"{method.upper()} {path}": _operation(_inlined(operation, document))
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }


def _inlined(value, document):
    match value:
        case {"$ref": str(reference)}:
            return _inlined(document["components"]["schemas"][reference.rpartition("/")[2]], document)
        case dict():
            return {name: _inlined(each, document) for name, each in value.items()}
        case list():
            return [_inlined(each, document) for each in value]
    return value


def _operation(operation):
    body, ways_in = operation.get("requestBody", {}), operation.get("security") or [{}]
    return {
        f"called {operation['operationId']}": {},
        **{f"with {' and '.join(sorted(way)) or 'no credentials'}": {} for way in ways_in},
        **{
            f"{each['in']} {each['name']}": _sent(each["schema"]) | required(each.get("required", False))
            for each in operation.get("parameters", [])
        },
        "body": _content(body, _sent) | required(body.get("required", False)),
        **{
            f"status {status}": _content(response, _received)
            | {f"header {name}": {} for name in response.get("headers", {})}
            for status, response in operation["responses"].items()
        },
    }


def _content(message, shape):
    return {kind: shape(each.get("schema", {})) for kind, each in message.get("content", {}).items()}


def _sent(schema):
    return {kind: _inside(each, _sent, required) for kind, each in _kinds(schema)}


def _received(schema):
    """A client has to cope with every type that may come, and relies on the fields that always do."""
    return {
        kind: _inside(each, _received, lambda is_listed: {"always": {}} if is_listed else {}) | required()
        for kind, each in _kinds(schema)
    }


def _kinds(schema):
    for each in schema.get("allOf", []) + schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from _kinds(each)
    kinds = schema.get("type", [])
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        yield f"as {kind}", {} if kind == "null" else schema


def _inside(schema, shape, presence):
    return {
        **{f"value {value}": {} for value in schema.get("enum", [])},
        **({"items": shape(schema["items"])} if "items" in schema else {}),
        **{
            f"field {name}": shape(field) | presence(name in schema.get("required", []))
            for name, field in schema.get("properties", {}).items()
        },
    }
