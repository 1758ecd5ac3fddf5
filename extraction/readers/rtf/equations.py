"""RTF writes the elements of Word's equations as groups, with an "m" before each name."""

from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

from extraction.readers.office.equations import from_office
from extraction.readers.office.markup import MATH
from extraction.readers.rtf.groups import Group, Word


def equation(math: Group, text_of: Callable[[Group], str]) -> str:
    root = Element(f"{MATH}oMath")
    _fill(root, math, text_of)
    return from_office(root)


def _fill(parent: Element, group: Group, text_of: Callable[[Group], str]) -> None:
    for child in group.groups():
        name = next((each.name[1:] for each in child if isinstance(each, Word) and each.name[0] == "m"), "")
        if name == "r" or not (name or child.groups()):
            SubElement(SubElement(parent, f"{MATH}r"), f"{MATH}t").text = text_of(child)
        elif not name:  # only formatting
            _fill(parent, child, text_of)
        elif parent.tag.endswith("Pr"):
            SubElement(parent, MATH + name, {f"{MATH}val": text_of(child).strip()})
        else:
            _fill(SubElement(parent, MATH + name), child, text_of)
