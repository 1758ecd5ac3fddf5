"""Rewrites a tool's schema so that every provider takes it. One that is refused fails the whole request."""

import re
from dataclasses import dataclass
from typing import Any

from toolkit.mcp.wire.flattening import Flattener, Json, resolve

ONE_SCHEMA = {"items", "contains", "not", "if", "then", "else", "propertyNames"}
SCHEMA_OR_FLAG = {"additionalProperties", "unevaluatedProperties", "unevaluatedItems"}
LIST_OF_SCHEMAS = {"allOf", "anyOf", "oneOf", "prefixItems"}
SCHEMA_BY_NAME = {"properties", "patternProperties", "dependentSchemas"}
DROPPED = {"$schema", "$id", "$anchor", "$defs", "definitions", "dependencies", "additionalItems"}
COMBINING = {"$ref", "allOf", "anyOf", "oneOf", "if", "then", "else"}
REFUSED_AT_THE_ROOT = COMBINING | {"not", "enum", "const"}
# Unicode escapes, look-arounds and named groups, on which dialects differ. OpenAI refuses "\p{L}".
RARE_IN_A_PATTERN = re.compile(r"\\[pPu]\{|\(\?[<=!]")
NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.-]")  # Anthropic's rule for an argument's name
NAME_CHARACTERS = 64


@dataclass(frozen=True)
class Portable:
    parameters: Json
    choices: list[str]  # sentences for the tool's description
    own_names: dict[str, str]  # the server's name for each argument that had to be renamed


def portable(schema: Json) -> Portable:
    """Takes a valid schema. Raises `ValueError` or `RecursionError` if it combines too many others."""
    flat = Flattener(schema).flatten(schema)
    root = {keyword: value for keyword, value in schema.items() if keyword not in REFUSED_AT_THE_ROOT}
    names = _accepted_names(list(dict.fromkeys([*flat.properties, *flat.required])))
    root["properties"] = {
        accepted: _any_of(flat.properties.get(name, [{}]))  # Gemini wants each required name described
        for name, accepted in names.items()
    }
    if flat.required:
        root["required"] = [names[name] for name in flat.required]
    own_names = {accepted: name for name, accepted in names.items() if accepted != name}
    return Portable(_Rewriter(schema).rewrite_root(root), flat.choices, own_names)


class _Rewriter:
    """Gives draft 2020-12, which Anthropic insists on, with every reference leading into `$defs`."""

    def __init__(self, original: Json) -> None:
        self._original = original
        self._names: dict[str, str] = {}  # by reference
        self._definitions: Json = {}

    def rewrite_root(self, root: Json) -> Json:
        rewritten = self._rewrite(root)
        return rewritten | ({"$defs": self._definitions} if self._definitions else {})

    def _rewrite(self, schema: Any) -> Json:
        if not isinstance(schema, dict):  # `true` or `false`, where Ollama reads only an object
            return {} if schema else {"not": {}}
        rewritten = {
            keyword: self._value(keyword, value)
            for keyword, value in schema.items()
            if not _is_dropped(keyword, value)
        }
        if "array" in schema.get("type", ""):
            rewritten.setdefault("items", {})  # OpenAI refuses an array without
        if reference := schema.get("$ref"):
            rewritten |= self._reference(reference)
        return rewritten

    def _value(self, keyword: str, value: Any) -> Any:
        if keyword == "items" and isinstance(value, list):  # a tuple, as older drafts wrote it
            return self._rewrite(_any_of(value or [{}]))
        if keyword in ONE_SCHEMA or (keyword in SCHEMA_OR_FLAG and isinstance(value, dict)):
            return self._rewrite(value)
        if keyword in LIST_OF_SCHEMAS:
            return [self._rewrite(each) for each in value]
        if keyword in SCHEMA_BY_NAME:
            return {name: self._rewrite(each) for name, each in value.items()}
        return value

    def _reference(self, reference: str) -> Json:
        """It may lead into a branch of the root that is gone now, so its target is copied."""
        if reference not in self._names:
            target = resolve(self._original, reference)
            if not isinstance(target, dict):
                return {}
            name = _unused_name(reference.rpartition("/")[2], self._definitions)
            self._names[reference] = name
            self._definitions[name] = {}  # taken before the target is read, which may refer to itself
            self._definitions[name] = self._rewrite(target)
        return {"$ref": f"#/$defs/{self._names[reference]}"}


def _is_dropped(keyword: str, value: object) -> bool:
    if keyword in ("exclusiveMinimum", "exclusiveMaximum"):
        return isinstance(value, bool)  # as draft 4 wrote them
    if keyword == "pattern":
        return bool(RARE_IN_A_PATTERN.search(str(value)))
    return keyword in DROPPED or keyword == "$ref"


def _any_of(schemas: list[Any]) -> Any:
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def _accepted_names(names: list[str]) -> dict[str, str]:
    taken = {name: name for name in names if _unused_name(name, {}) == name}
    for name in names:
        if name not in taken:
            taken[_unused_name(name, taken)] = name
    accepted = {name: new_name for new_name, name in taken.items()}
    return {name: accepted[name] for name in names}


def _unused_name(wanted: str, taken: Json) -> str:
    name = NOT_IN_A_NAME.sub("_", wanted)[:NAME_CHARACTERS] or "_"
    stem, number = name[: NAME_CHARACTERS - 8], len(taken)
    while name in taken:
        name, number = f"{stem}_{number}", number + 1
    return name
