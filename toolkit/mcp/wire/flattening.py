"""Makes one plain object of a schema whose root combines others, which OpenAI and Anthropic refuse.

The result allows more than the original, so arguments are still checked against the original.
"""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

Json = dict[str, Any]

MOST_BRANCHES = 1000  # references can make a small schema stand for very many


@dataclass
class Flat:
    properties: dict[str, list[Any]] = field(default_factory=dict)  # each name's alternative schemas
    required: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)  # sentences for what a plain object cannot say

    def add_all_of(self, other: "Flat") -> None:
        for name, schemas in other.properties.items():
            known = self.properties.get(name, [{}])
            if len(known) == 1:
                self.properties[name] = [_narrowed(known[0], schema) for schema in schemas]
        self.required = list(dict.fromkeys(self.required + other.required))
        self.choices += other.choices

    @property
    def outline(self) -> str:
        """Such as `kind="file", path`."""
        return ", ".join(f"{name}{_fixed_value(self.properties.get(name, []))}" for name in self.required)


class Flattener:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._branches = 0

    def flatten(self, schema: object) -> Flat:
        self._branches += 1
        if self._branches > MOST_BRANCHES:
            raise ValueError(f"its schema combines over {MOST_BRANCHES} others")
        if not isinstance(schema, dict):
            return Flat()
        properties = {name: [each] for name, each in schema.get("properties", {}).items()}
        flat = Flat(properties, list(schema.get("required", ())))
        if "$ref" in schema:
            flat.add_all_of(self.flatten(resolve(self._root, schema["$ref"])))
        for part in schema.get("allOf", ()):
            flat.add_all_of(self.flatten(part))
        for keyword in ("anyOf", "oneOf"):
            if branches := [each for each in schema.get(keyword, ()) if _may_be_an_object(each)]:
                flat.add_all_of(_choice_of([self.flatten(each) for each in branches]))
        for conditional in (schema.get("then"), schema.get("else")):
            if conditional:
                flat.properties = self.flatten(conditional).properties | flat.properties
        return flat


def resolve(root: Json, reference: str) -> Any:
    """What a reference within the document leads to, or None. No other document is fetched."""
    document, *steps = unquote(reference).split("/")
    target: Any = root if document == "#" else None
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            target = target[int(key) if isinstance(target, list) else key]
    except (LookupError, TypeError, ValueError):
        return None
    return target


def _choice_of(branches: list[Flat]) -> Flat:
    distinct: dict[str, dict[str, Any]] = {}
    for branch in branches:
        for name, schemas in branch.properties.items():
            distinct.setdefault(name, {}).update({json.dumps(each): each for each in schemas})
    in_every_branch = set.intersection(*(set(branch.required) for branch in branches))
    outlines = dict.fromkeys(f"({branch.outline})" for branch in branches if branch.required)
    is_a_choice = len(outlines) > 1 and all(branch.required for branch in branches)
    return Flat(
        {name: list(schemas.values()) for name, schemas in distinct.items()},
        [name for name in branches[0].required if name in in_every_branch],
        [f"Give one of these sets of arguments: {' or '.join(outlines)}."] if is_a_choice else [],
    )


def _may_be_an_object(schema: object) -> bool:
    return isinstance(schema, dict) and "object" in schema.get("type", "object")


def _narrowed(general: object, particular: object) -> object:
    if isinstance(general, dict) and isinstance(particular, dict):
        return general | particular
    return general if isinstance(general, dict) else particular


def _fixed_value(schemas: list[Any]) -> str:
    match schemas:
        case [{"const": value} | {"enum": [value]}]:
            return f"={json.dumps(value, ensure_ascii=False)}"
    return ""
