"""The notes and comments of an XLSX sheet, each in its cell."""

from xml.etree.ElementTree import Element

from extraction import notation
from extraction.readers.common.runs import Look
from extraction.readers.office.markup import find, is_on, number
from extraction.readers.office.package import Part
from extraction.readers.sheets import references, xlsx_text
from extraction.readers.sheets.markup import related
from extraction.readers.sheets.references import Area
from extraction.readers.sheets.workbook import Sheet


def people(main: Part) -> dict[str | None, str]:
    listed = related(main, "person", "/xl/persons/person.xml").root
    return {person.get("id"): person.get("displayName", "") for person in listed}


def read(sheet: Sheet, part: Part, names: dict[str | None, str]) -> None:
    _read_notes(sheet, part.related("comments").root, read_discussions(sheet, part, names))


def read_discussions(sheet: Sheet, part: Part, names: dict[str | None, str]) -> set[Area]:
    """Gives their cells, in which Excel repeats each discussion as a note."""
    discussed = set()
    for comment in part.related("threadedComment").root.iter("threadedComment"):
        area = references.area(comment.get("ref", "A1"))
        text = xlsx_text.unescape(comment.findtext("text", ""))
        author = names.get(comment.get("personId"), "")
        sheet.write(area.top, area.left, notation.remark(_kind(comment), text, author))
        discussed.add(area)
    return discussed


def _kind(comment: Element) -> str:
    if comment.get("parentId"):
        return "Reply"
    return "Resolved comment" if is_on(comment.get("done")) else "Comment"


def _read_notes(sheet: Sheet, root: Element, discussed: set[Area]) -> None:
    authors = {index: author.text or "" for index, author in enumerate(root.iter("author"))}
    for note in root.iter("comment"):
        area = references.area(note.get("ref", "A1"))
        if area not in discussed:
            text = xlsx_text.written(xlsx_text.runs(find(note, "text")), Look())
            sheet.add_note(area.top, area.left, text, authors.get(number(note.get("authorId")), ""))
