"""The XML inside a Word document, without its namespaces: the strict and the usual format differ in those."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring


def parts(archive: zipfile.ZipFile, kind: str) -> Iterator[Element]:
    for name in sorted(archive.namelist()):
        if re.fullmatch(rf"word/{kind}\d*\.xml", name):
            root = fromstring(archive.read(name))
            for element in root.iter():
                element.tag = element.tag.rpartition("}")[2]
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
            yield root


def setting(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")


def children(element: Element, tag: str) -> Iterator[Element]:
    """Also those that a content control wraps."""
    for child in element:
        yield from [child] if child.tag == tag else children(child, tag)
