"""A placeholder on a slide has its bullets and its look from the layout, and that from the master."""

from xml.etree.ElementTree import Element

from extraction.readers.office.markup import MISSING, find
from extraction.readers.office.package import Part

TITLES = ("title", "ctrTitle")
MARGINS = ("dt", "ftr", "hdr", "sldNum")


def placeholder(shape: Element) -> Element:
    return find(shape, "*/nvPr/ph")


def role(shape: Element) -> str:
    """Empty for a shape that is no placeholder."""
    found = placeholder(shape)
    if found is MISSING:
        return ""
    kind = found.get("type", "body")
    return "title" if kind in TITLES else kind if kind in MARGINS else "body"


class Layout:
    """A layout, or a master."""

    def __init__(self, part: Part, master: "Layout | None" = None) -> None:
        self.part = part
        self.master = master
        shapes = [shape for shape in part.root.iter("sp") if role(shape)][::-1]  # the first one wins
        self._by_role = {role(shape): shape for shape in shapes}
        self._by_index = {(role(shape), placeholder(shape).get("idx")): shape for shape in shapes}

    def models(self, shape: Element) -> list[Element]:
        """The placeholders that it inherits from, the nearest first."""
        kind = role(shape)
        model = self._by_index.get((kind, placeholder(shape).get("idx")), self._by_role.get(kind, MISSING))
        return [model, *(self.master.models(shape) if self.master else [])]

    def list_styles(self, shape: Element) -> list[Element]:
        """The nearest first."""
        if not role(shape):
            return []
        last = (self.master or self).part.find(f"txStyles/{role(shape)}Style")
        return [*(find(model, "txBody/lstStyle") for model in self.models(shape)), last]
