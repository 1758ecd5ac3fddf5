"""An OpenDocument text, presentation or drawing, as it reads with its changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction import refusals
from extraction.content import Block, Content, File, Omission, Place
from extraction.readers.common import runs, slides
from extraction.readers.office.markup import MISSING, find
from extraction.readers.office.package import Package
from extraction.readers.opendocument import boxes, frames
from extraction.readers.opendocument.body import Body

MEDIA_TYPE = "application/vnd.oasis.opendocument."
KINDS = {"text": "text", "presentation": "presentation", "drawing": "graphics"}


def read(file: File) -> Content:
    package = Package(file.data)
    roots = [package.xml("styles.xml"), package.xml("content.xml")]
    shared, content = roots if package.flat is MISSING else (package.flat, package.flat)
    top = find(content, "body/*")
    if top.tag not in KINDS:
        raise refusals.damaged() if shared is MISSING else refusals.empty()  # a template can be only styles
    body = Body(package, shared, content)
    masters = {master.get("name"): master for master in shared.iterfind("master-styles/master-page")}
    blocks = body.flow.placed(_text(top, masters, body)) if top.tag == "text" else _pages(top, masters, body)
    return body.flow.content(_media_type(package, top), blocks)


def _media_type(package: Package, top: Element) -> str:
    usual = MEDIA_TYPE + KINDS[top.tag]
    if package.flat is not MISSING:
        return f"{usual}-flat-xml"
    stated = package.read("mimetype").decode("latin-1").strip()
    return stated if re.fullmatch(rf"{re.escape(usual)}(-master|-web)?(-template)?", stated) else usual


def _text(top: Element, masters: dict[str | None, Element], body: Body) -> Iterator[Block]:
    used = body.styles.master_pages(top, masters)
    yield from _margins("header", used, body)
    yield from body.blocks(top)
    yield from _margins("footer", used, body)


def _margins(kind: str, masters: list[Element], body: Body) -> Iterator[Block]:
    seen = set()
    for margin in (each for master in masters for each in master if each.tag.startswith(kind)):
        with body.styles.of_master_pages():
            text = runs.joined(body.blocks(margin))
        if text not in seen:
            is_hidden = margin.get("display") == "false"
            yield from runs.remarks(f"Hidden {kind}" if is_hidden else kind.capitalize(), text)
        seen.add(text)


def _pages(top: Element, masters: dict[str | None, Element], body: Body) -> Iterator[Block]:
    margins = {each.get("name"): each.text or "" for each in top if each.tag.endswith("-decl")}
    for number, page in enumerate(top.findall("page"), 1):
        hidden = body.styles.properties("drawing-page", page.get("style-name")).get("visibility") == "hidden"
        place = Place("slide" if top.tag == "presentation" else "page", number, hidden=hidden)
        master = masters.pop(page.get("master-page-name"), MISSING)  # what it shows is given once
        yield from body.flow.placed(_page(page, master, margins, body), place)


def _page(page: Element, master: Element, margins: dict[str | None, str], body: Body) -> Iterator[Block]:
    body.has_drawing = False
    shapes = boxes.ungrouped((shape for shape in page if shape.tag != "notes"), body.hidden_layers)
    yield from slides.in_reading_order(((box, body.blocks([shape])) for box, shape in shapes), body.flow)
    yield from frames.background(page, body)
    if body.has_drawing:  # its lines, arrows and empty shapes count as one
        yield Block(body.flow.omit(Omission.DRAWING))
    with body.styles.of_master_pages():
        yield from body.blocks(shape for shape in master if shape.tag != "notes" and not shape.get("class"))
        yield from frames.background(master, body)
    for kind in ("header", "footer", "date-time"):
        yield from runs.remarks("Footer", margins.get(page.get(f"use-{kind}-name", ""), ""))
    notes = (shape for shape in find(page, "notes") if shape.get("class", "notes") == "notes")
    if text := runs.joined(body.blocks(notes)):
        yield Block(f"[Speaker notes: {text}]")
