"""Reads XML piece by piece, since a sheet can have millions of elements, and by local names."""

import functools
import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from extraction.readers.office.package import Part

# Expat cannot read these encodings by itself.
EAST_ASIAN = re.compile(rb"""<\?xml[^>]*encoding=["']((?:gb|big5|euc|shift)[\w-]*)""", re.IGNORECASE)


def events(data: bytes) -> Iterator[tuple[str, Element]]:
    """The start and the end of each element. Expat fetches nothing, and bounds what entities expand to."""
    for event, element in iterparse(_source(data), ("start", "end")):
        if event == "start":
            element.tag = _local(element.tag)
        yield event, element


def elements(data: bytes) -> Iterator[Element]:
    """Each one as it ends, so that the caller can clear it."""
    for _, element in iterparse(_source(data)):
        element.tag = _local(element.tag)
        yield element


def _source(data: bytes) -> io.StringIO | io.BytesIO:
    data = data.lstrip()
    declared = EAST_ASIAN.match(data)
    return io.StringIO(data.decode(declared[1].decode())) if declared else io.BytesIO(data)


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {_local(name): value for name, value in element.items()}


@functools.lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def related(main: Part, kind: str, usual: str) -> Part:
    part = main.related(kind)
    return part if main.package.has(part.name) else Part(main.package, usual)
