"""DrawingML, in which Word and PowerPoint both keep pictures, charts, diagrams and embedded files."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction import symbols
from extraction.content import Block, Omission
from extraction.readers.common import numerals, runs
from extraction.readers.common.flow import PRIVATE_USE, Flow
from extraction.readers.common.runs import Look, Run
from extraction.readers.office import equations
from extraction.readers.office.charts import chart
from extraction.readers.office.markup import MATH, MISSING, find, number, outermost
from extraction.readers.office.package import Part


def description(properties: Element) -> str:
    return " ".join(dict.fromkeys((properties.get("title", ""), properties.get("descr", "")))).strip()


def picture(image: Element, described: str, part: Part, flow: Flow) -> str:
    stored = part.follow(image.get("r:embed") or image.get("r:id"))
    return flow.picture(stored.name, stored.read, described)


def graphic(element: Element, described: str, part: Part, flow: Flow) -> Iterator[Block]:
    """A chart or a SmartArt diagram."""
    if element.tag == "chart":
        yield from chart(part.follow(element.get("r:id")).root, described, flow)
    else:
        yield Block(flow.omit(Omission.DRAWING, described))
        yield from _diagram(part.follow(element.get("r:dm")), flow)


def paragraph_text(paragraph: Element, inherited: list[Element], part: Part, flow: Flow) -> str:
    """`inherited` has the run properties that apply where a run's own say nothing, the nearest first."""
    pieces = outermost(paragraph, {"r", "fld", "br", f"{MATH}oMath"})
    return runs.text_of(_run(piece, inherited, part, flow) for piece in pieces).strip()


def _run(run: Element, inherited: list[Element], part: Part, flow: Flow) -> Run:
    if run.tag == "br":
        return Run("\n")
    if run.tag == f"{MATH}oMath":
        return Run(equations.from_office(run))
    own = find(run, "rPr")

    def value(name: str, path: str = ".") -> str:
        holders = (each if path == "." else find(each, path) for each in (own, *inherited))
        return next((holder.attrib[name] for holder in holders if name in holder.attrib), "")

    height = number(value("baseline"))
    look = Look(
        address=part.address(find(own, "hlinkClick").get("r:id")),
        struck=value("strike") not in ("", "noStrike"),
        height=(height > 0) - (height < 0),
        font=value("typeface", "latin"),
    )
    symbol_font = value("typeface", "sym")  # it draws only the private-use characters
    text = run.findtext("t", "")
    if symbol_font:
        text = PRIVATE_USE.sub(lambda sign: symbols.translate(sign[0], symbol_font), text)
    return flow.run(text, look)


def plain_text(body: Element, part: Part, flow: Flow, between: str = " ") -> str:
    """On one line, for a diagram's box, a comment or a box over a sheet."""
    lines = (paragraph_text(paragraph, [], part, flow) for paragraph in body.iter("p"))
    return between.join(filter(None, lines)).replace("\n", " ")


def _diagram(data: Part, flow: Flow) -> Iterator[Block]:
    """Its boxes as a nested list, so that an organisation chart keeps who is under whom."""
    points = {point.get("modelId"): point for point in data.find("ptLst")}
    children = defaultdict(list)
    for link in sorted(data.find("cxnLst"), key=lambda link: number(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    roots = sorted(points, key=lambda key: points[key].get("type") != "doc")
    waiting = [(key, 0) for key in reversed(roots)]
    while waiting:
        key, depth = waiting.pop()
        if text := plain_text(find(points.pop(key, MISSING), "t"), data, flow):
            yield Block(numerals.label("-", depth) + text)
        waiting += [(child, depth + bool(text)) for child in reversed(children.pop(key, []))]
