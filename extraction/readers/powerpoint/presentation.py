"""Each slide with its notes and comments. What a layout puts on many slides is given on the first."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.content import Block, Place
from extraction.readers.common import runs
from extraction.readers.common.flow import Flow
from extraction.readers.office import drawings
from extraction.readers.office.markup import find, is_on
from extraction.readers.office.package import Part
from extraction.readers.powerpoint.layouts import Layout
from extraction.readers.powerpoint.shapes import Shapes


class Presentation:
    def __init__(self, main: Part) -> None:
        self.flow = Flow()
        self._main = main
        self._layouts: dict[str, Layout] = {}
        self._shown: set[str] = set()
        authors = (*main.related("commentAuthors").root, *main.related("authors").root)
        self._authors = {author.get("id"): author.get("name", "") for author in authors}

    def blocks(self) -> Iterator[Block]:
        for number, entry in enumerate(self._main.find("sldIdLst"), 1):
            slide = self._main.follow(entry.get("r:id"))
            place = Place("slide", number, hidden=not is_on(slide.root.get("show", "1")))
            yield from self.flow.placed(self._slide(slide), place)

    def _slide(self, slide: Part) -> Iterator[Block]:
        layout = self._layout(slide.related("slideLayout"))
        yield from Shapes(slide, layout, self.flow).of_slide()
        yield from self._background(slide, layout)
        notes = Shapes(slide.related("notesSlide"), None, self.flow).of_notes()
        if text := runs.joined(notes):
            yield Block(f"[Speaker notes: {text}]")
        for comments in slide.all_related("comments"):
            for comment in comments.root.iter():
                if comment.tag in ("cm", "reply"):
                    yield from self._comment(comment, comments)

    def _layout(self, part: Part) -> Layout:
        if part.name not in self._layouts:
            master = part.related("slideMaster")
            if master.name not in self._layouts:
                self._layouts[master.name] = Layout(master)
            self._layouts[part.name] = Layout(part, self._layouts[master.name])
        return self._layouts[part.name]

    def _background(self, above: Part, layout: Layout | None) -> Iterator[Block]:
        if layout and is_on(above.root.get("showMasterSp", "1")):
            if layout.part.name not in self._shown:
                self._shown.add(layout.part.name)
                yield from Shapes(layout.part, layout, self.flow).of_layout()
            yield from self._background(layout.part, layout.master)

    def _comment(self, comment: Element, part: Part) -> Iterator[Block]:
        text = comment.findtext("text") or drawings.plain_text(find(comment, "txBody"), part, self.flow)
        return runs.remarks("Comment", text, self._authors.get(comment.get("authorId"), ""))
