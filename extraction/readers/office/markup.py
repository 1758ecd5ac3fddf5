"""XML without its namespaces, since the strict and the usual formats differ only in those."""

import functools
import re
from collections.abc import Collection, Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from extraction import limits, refusals

MISSING = Element("missing")
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# These two stay apart: an equation has its own `r` and `t`, and a slide has both `id` and `r:id`.
PREFIXES = {"math": MATH, "relationships": "r:"}


def parse(data: bytes) -> Element:
    builder, depth = TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.XML_DEPTH:
            raise refusals.too_large(f"its XML is nested more than {limits.XML_DEPTH} deep")
        builder.start(_short(tag), {_short(name): value for name, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        element = builder.end(_short(tag))
        if element.tag == "Fallback":  # a second copy, for older programs
            element.clear()

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    parser.Parse(data, True)
    return builder.close()


def _refuse_entity(*_: object) -> NoReturn:
    raise refusals.damaged()


@functools.lru_cache(maxsize=4096)
def _short(name: str) -> str:
    namespace, _, local = name.rpartition(" ")
    if "/officeDocument/" not in namespace:
        return local
    return PREFIXES.get(namespace.rpartition("/")[2], "") + local


def find(element: Element, path: str) -> Element:
    found = element.find(path)
    return MISSING if found is None else found


def setting(element: Element, path: str) -> str:
    return find(element, path).get("val", "")


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def number(text: str | None, default: int = 0) -> int:
    """The whole number that it starts with: programs also write "2.0", "30%" and "3pt"."""
    digits = re.match(r"-?\d{1,12}", text or "")
    return int(digits[0]) if digits else default


def outermost(element: Element, tags: Collection[str]) -> Iterator[Element]:
    """The elements with these tags, whatever wraps them, but not those within each other."""
    for child in element:
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, tags)
