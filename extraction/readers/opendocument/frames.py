"""Frames and shapes: text boxes, pictures, equations, charts and other files."""

import base64
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Block, Omission
from extraction.readers.common import runs
from extraction.readers.common.runs import Look, Piece
from extraction.readers.office import equations
from extraction.readers.office.markup import MISSING, find
from extraction.readers.opendocument import charts, forms

if TYPE_CHECKING:
    from extraction.readers.opendocument.body import Body

SHAPES = {
    *("frame", "g", "control", "custom-shape", "rect", "line", "polyline", "polygon", "regular-polygon"),
    *("path", "circle", "ellipse", "connector", "caption", "measure", "scene"),
}
UNSEEN = ("none", "printer")
CONTENTS = ("text-box", "table", "image", "object", "object-ole", "plugin", "applet", "floating-frame")


def address(link: Element) -> str:
    """A link within the document has none."""
    target = link.get("href", "")
    return "" if target.startswith("#") else target


def shape(element: Element, body: "Body", around: Look) -> Iterator[Piece]:
    if element.get("placeholder") == "true" or element.get("class") == "page-number":
        return
    is_hidden = element.get("display") in UNSEEN or element.get("layer") in body.hidden_layers
    look = Look(around.address, around.hidden or is_hidden)
    described = " ".join(dict.fromkeys(element.findtext(tag, "") for tag in ("title", "desc"))).strip()
    for piece in _contents(element, described, body, look):
        yield piece if isinstance(piece, Block) else runs.mark(piece, look)
    if target := address(find(element, "event-listeners/event-listener")):
        yield Block(notation.link("", target))


def background(page: Element, body: "Body") -> Iterator[Block]:
    return _fill("drawing-page", page, "", body)


def _contents(element: Element, described: str, body: "Body", look: Look) -> Iterator[str | Block]:
    if element.tag == "control":
        yield forms.control(body.controls.get(element.get("control", ""), MISSING))
    elif element.tag == "g":
        yield from runs.remarks("Description", described)
        yield from body.blocks(element, look)
    elif element.tag == "frame":
        yield from _frame(element, described, body, look)
    elif blocks := [*_text(element, element, body, look), *_fill("graphic", element, described, body)]:
        yield from blocks
    elif described or body.is_text:
        yield body.flow.omit(Omission.DRAWING, described)
    else:
        body.has_drawing = True


def _frame(frame: Element, described: str, body: "Body", look: Look) -> Iterator[str | Block]:
    content = next((each for each in frame if each.tag in CONTENTS), MISSING)  # the rest stand in for it
    match content.tag:
        case "text-box":
            yield from _text(frame, content, body, look)
        case "table":
            yield from body.blocks([content], look)
        case "image":
            yield _picture(content, described, body)
            yield from body.blocks(content, look)
        case "object":
            yield from _object(content, described, body)
        case "plugin":
            yield body.flow.omit(Omission.RECORDING, described)
        case "object-ole" | "applet" | "floating-frame":
            yield body.flow.omit(Omission.EMBEDDED_FILE, described)


def _text(element: Element, holder: Element, body: "Body", look: Look) -> Iterator[Block]:
    for family in ("graphic", "presentation"):
        look = body.styles.look(family, element.get("style-name"), look)
    blocks = body.blocks(holder, look)
    if body.is_text or holder.find("table") is not None:
        yield from blocks
    elif text := runs.joined(blocks):
        is_title = element.get("class") == "title"
        yield Block(notation.heading(text, 1), level=1) if is_title else Block(text)


def _fill(family: str, element: Element, described: str, body: "Body") -> Iterator[Block]:
    properties = body.styles.properties(family, element.get("style-name"))
    if properties.get("fill") == "bitmap":
        image = body.styles.named("fill-image", properties.get("fill-image-name"))
        yield Block(_picture(image, described, body))


def _picture(image: Element, described: str, body: "Body") -> str:
    if inline := image.findtext("binary-data"):
        return body.flow.picture(inline, lambda: base64.b64decode(inline + "=="), described)
    name = image.get("href", "")
    return body.flow.picture(name, lambda: body.package.read(name), described)


def _object(element: Element, described: str, body: "Body") -> Iterator[str | Block]:
    folder = element.get("href")
    root = body.package.xml(f"{folder}/content.xml") if folder else find(element, "*")
    formula = root if root.tag == "math" else find(root, "body/formula/math")
    if formula is not MISSING:
        yield equations.from_mathml(formula)
    elif root.find("body/chart") is not None:
        yield from charts.chart(root, described, body.flow)
    else:
        yield body.flow.omit(Omission.EMBEDDED_FILE, described)
