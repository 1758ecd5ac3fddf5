"""What Word writes and LibreOffice does not. test_office.py has the rest."""

import io

import docx
import pytest
from PIL import Image

from extraction.content import Omission, Origin
from tests.conversations.attachments import samples
from tests.extraction.packages import word
from tests.extraction.reading import read, text_of


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def field(instruction, result="", form=""):
    step = '<w:r><w:fldChar w:fldCharType="{}"><w:ffData>{}</w:ffData></w:fldChar></w:r>'.format
    middle = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>{step('separate', '')}{result}"
    return step("begin", form) + middle + step("end", "")


def control(properties, text):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


UP = '<w:vertAlign w:val="superscript"/>'
MATH = "<m:r><m:t>{}</m:t></m:r>".format
STYLES = (
    f'<w:style w:styleId="Up"><w:rPr>{UP}<w:strike/></w:rPr></w:style>'
    '<w:style w:styleId="Child"><w:basedOn w:val="Up"/></w:style>'
    '<w:style w:styleId="Circle"><w:basedOn w:val="Circle"/></w:style>'
)
LINES = {
    "10^(-3)": run("10") + run("-", UP) + run("3", f"{UP}<w:b/>"),
    "m^(2)x": run("m")
    + run("2", '<w:rStyle w:val="Child"/><w:strike w:val="0"/>')
    + run("x", '<w:rStyle w:val="Circle"/>'),
    "10^(6)": run("10", '<w:position w:val="1"/>') + run("6", '<w:position w:val="8"/>'),
    "Moved as a whole": run("Moved as a whole", '<w:position w:val="8"/>'),
    "μ≥\ufffd": run("m", '<w:rFonts w:ascii="Symbol"/>')
    + '<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:font="Odd" w:char="F041"/></w:r>',
    "[here](https://example.org/a#b) now": field(
        r'HYPERLINK "https://example.org/a" \o "Tip" \l "b"', run("he") + run("re")
    )
    + run(" now"),
    "[here](https://example.org/)": (
        f'<w:fldSimple w:instr="HYPERLINK https://example.org/">{run("here")}</w:fldSimple>'
    ),
    "Clause 4": field(r'HYPERLINK \l "x"', run("Clause ") + field("REF x", run("4"))),
    "☒☐": field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="1"/></w:checkBox>')
    + field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'),
    "No": field(
        "FORMDROPDOWN",
        form='<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/></w:ddList>',
    ),
    "Dear Ms": field(
        "IF </w:instrText></w:r>" + field("MERGEFIELD sex", run("f")) + "<w:r><w:instrText>", run("Dear Ms")
    ),
    "~~$x$~~": "<m:oMath><m:r><w:rPr><w:strike/></w:rPr><m:t>x</m:t></m:r></m:oMath>",
    "$x+y$": f'<m:oMath>{MATH("x+")}<w:hyperlink r:id="link">{MATH("y")}</w:hyperlink></m:oMath>',
    "≥": field(r'SYMBOL 179 \f "Symbol"'),
    "☐[Not filled in: Pick one]": control('<w:checkbox><w:checked w:val="0"/></w:checkbox>', "x")
    + control("<w:showingPlcHdr/>", "Pick one"),
    "new": f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('new')}</w:moveTo>",
    r"$\sqrt{49}\mu$": (
        f"<m:oMath><m:rad><m:e><w:del>{MATH(5)}</w:del><w:ins>{MATH(49)}</w:ins></m:e></m:rad>"
        '<m:r><w:sym w:font="Symbol" w:char="F06D"/></m:r></m:oMath>'
    ),
    "東(ひがし)": (
        f"<w:r><w:ruby><w:rt>{run('ひがし')}</w:rt><w:rubyBase>{run('東')}</w:rubyBase></w:ruby></w:r>"
    ),
    "DRAFT": '<w:r><w:pict><shape><textpath string="DRAFT"/></shape></w:pict></w:r>',
    "[An embedded file: Excel.Sheet.12]": (
        '<w:r><w:object><shape><imagedata r:id="x"/></shape><OLEObject ProgID="Excel.Sheet.12"/>'
        "</w:object></w:r>"
    ),
    "[A drawing: An arrow]": '<w:r><w:drawing><inline><docPr descr="An arrow"/></inline></w:drawing></w:r>',
}


@pytest.mark.parametrize("shown", LINES)
def test_a_line_reads_as_word_shows_it(shown):
    assert text_of(word(f"<w:p>{LINES[shown]}</w:p>", styles=STYLES)) == shown


def test_a_document_from_words_own_template_keeps_its_headings_lists_and_margins():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.sections[0].first_page_header.paragraphs[0].text = "Switched off"
    document.add_heading("Terms", 2)
    for text, style in (("Pay", "List Number"), ("soon", "List Bullet"), ("Deliver", "List Number")):
        document.add_paragraph(text, style)

    blocks = read(samples.saved(document.save)).blocks

    assert [block.markdown for block in blocks] == [
        *(
            "[Header: Confidential]",
            "[Hidden header: Switched off]",
            "## Terms",
            "1. Pay",
            "- soon",
            "2. Deliver",
        )
    ]
    assert blocks[2].level == 2


def test_a_picture_is_scanned_once_and_after_the_table_that_holds_it():
    document = docx.Document()
    cells = document.add_table(1, 3).rows[0].cells
    for cell, size in zip(cells, [(200, 50), (200, 50), (9, 9)], strict=True):
        Image.new("L", size).save(picture := io.BytesIO(), "PNG")
        cell.paragraphs[0].add_run().add_picture(picture)

    content = read(samples.saved(document.save))

    table, scan = content.blocks
    assert table.markdown.startswith("| [A picture] | [A picture] | [A picture] |")
    assert (scan.draw().size, content.left_out) == ((200, 50), {Omission.PICTURE: 3})


def test_a_document_of_only_pictures_gives_only_their_scans():
    document = docx.Document()
    Image.new("L", (200, 50)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)

    assert [block.origin for block in read(samples.saved(document.save)).blocks] == [Origin.SCAN]


def test_a_comment_within_an_equation_follows_it():
    equation = f'<m:oMath>{MATH("x")}<m:r><w:commentReference w:id="1"/></m:r></m:oMath>'
    comment = f'<w:comment w:id="1" w:author="Ann">{paragraph("Why?")}</w:comment>'

    assert text_of(word(f"<w:p>{equation}</w:p>", comments=comment)) == "$x$[Comment by Ann: Why?]"


def level(depth, style, text, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def item(key, depth, more=""):
    return paragraph("x", f'<w:numPr><w:numId w:val="{key}"/><w:ilvl w:val="{depth}"/></w:numPr>{more}')


LISTED = '<w:num w:numId="{}"><w:abstractNumId w:val="{}"/>{}</w:num>'.format
NUMBERING = (
    f'<w:abstractNum w:abstractNumId="0">{level(0, "upperRoman", "%1.")}{level(1, "lowerLetter", "%1(%2)")}'
    + level(2, "decimal", "%1.%2.%3", '<w:isLgl/><w:lvlRestart w:val="0"/>')
    + '</w:abstractNum><w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Clauses"/></w:abstractNum>'
    + LISTED(1, 0, "")
    + LISTED(2, 0, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>')
    + LISTED(3, 1, "")
)


@pytest.mark.parametrize(
    ("items", "labels"),
    [
        ([(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)], "I. I(a) I(b) II. II(a) IX. X."),
        ([(1, 1), (1, 0)], "I(a) II."),
        ([(1, 0), (1, 2), (1, 0), (1, 2)], "I. 1.1.1 II. 2.1.2"),
        ([(1, 0), (3, 0)], "I. II."),
        ([(1, 0), (1, 0, "<w:rPr><w:del/></w:rPr>"), (1, 0)], "I. II."),
    ],
)
def test_clauses_have_the_numbers_that_word_shows(items, labels):
    style = '<w:style w:styleId="Clauses"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'

    text = text_of(word("".join(item(*each) for each in items), numbering=NUMBERING, styles=style))

    assert text.split()[::2] == labels.split()


def test_notes_have_the_marks_that_word_shows():
    marks = (
        '<w:r><w:footnoteReference w:id="2" w:customMarkFollows="1"/><w:t>*</w:t></w:r><w:r>'
        '<w:footnoteReference w:id="3"/></w:r>'
    )
    section = '<w:sectPr><w:footnotePr><w:numStart w:val="7"/></w:footnotePr></w:sectPr>'
    notes = "".join(f'<w:footnote w:id="{key}">{paragraph(f"Note {key}")}</w:footnote>' for key in (1, 2, 3))

    text = text_of(word(f"<w:p>{run('250')}{marks}</w:p>{section}", footnotes=notes))

    assert text.split("\n\n") == [
        "250[footnote *][footnote 7]",
        "[footnote *]: Note 2",
        "[footnote 7]: Note 3",
    ]


def test_a_row_keeps_its_columns_and_a_deleted_one_is_gone():
    row = "<w:tr><w:trPr>{}</w:trPr><w:sdt><w:tc>{}</w:tc></w:sdt></w:tr>".format
    rows = (
        row('<w:gridBefore w:val="1"/>', paragraph("In"))
        + row("<w:del/>", paragraph(5))
        + row("", paragraph("a|b"))
    )

    assert text_of(word(f"<w:tbl>{rows}</w:tbl>")).splitlines() == ["|  | In |", "|---|---|", r"| a\|b |  |"]


def test_an_inserted_file_is_read_in_its_place_unless_it_is_another_document():
    body = '<w:altChunk r:id="aFChunk1"/><w:altChunk r:id="aFChunk2"/>'

    text = text_of(
        word(body, aFChunk1=b"<html><body>10<sup>6</sup></body></html>", aFChunk2=word(paragraph("Inner")))
    )

    assert text == "10^(6)\n\n[An embedded file]"


@pytest.mark.parametrize(
    ("inserted", "expected"),
    [(b"<p>10<sup>6</sup> {{ a }}</p>", "10^(6) {{ a }}"), (b"a <b\nc", "a <b\nc")],
)
def test_an_inserted_fragment_is_read_as_word_shows_it(inserted, expected):
    assert text_of(word('<w:altChunk r:id="aFChunk"/>', aFChunk=inserted)) == expected
