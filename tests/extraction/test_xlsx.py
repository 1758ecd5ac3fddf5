import io
import re
import zipfile

import pytest
import xlsxwriter
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image

from extraction import limits
from extraction.content import Omission, Origin, Place
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.reading import read, text_of

SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"


def written(fill, **options):
    with xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True, **options}) as book:
        fill(book, book.add_worksheet("Data"))
    return output.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name).decode() for name in packed.namelist()}


def with_sheet(xml, **others):
    return samples.archive(
        parts_of(samples.excel(Data=[])) | {SHEET: f"<worksheet>{xml}</worksheet>"} | others
    )


def rows_of(data):
    return text_of(data).splitlines()[3:]


def stock(book, sheet):
    sheet.write_row(0, 0, ["Nail", "Box"])
    sheet.write_row(1, 0, ["Screw", 4])


def replaced(pattern, new):
    return lambda parts: {name: re.sub(pattern, new, text) for name, text in parts.items()}


def without(part):
    return lambda parts: {name: text for name, text in parts.items() if name != part}


SAVED = {
    "strict": replaced(
        r"schemas.openxmlformats.org/(\w+)/2006/(main|relationships)", r"purl.oclc.org/ooxml/\1/\2"
    ),
    "as a template with macros": replaced(r"[\w.-]+\.sheet\.main", "vnd.ms-excel.template.macroEnabled.main"),
    "with an empty fill": replaced("<fill>.*?</fill>", "<fill/>"),
    "with broken styles": lambda parts: parts | {STYLES: "<styleSheet><fonts>"},
    "without styles": without(STYLES),
    "with a style that is not there": replaced("<c ", '<c s="99" '),
    "without relationships": without("xl/_rels/workbook.xml.rels"),
    "without content types": without("[Content_Types].xml"),
    "with names in capitals": lambda parts: {name.upper(): text for name, text in parts.items()},
    "with backslashes": lambda parts: {name.replace("/", "\\"): text for name, text in parts.items()},
    "with absolute targets": replaced('Target="worksheets', 'Target="/xl/worksheets'),
    "without positions": replaced(r' r="\w+"', ""),
    "with a wrong size": replaced("A1:B2", "A1"),
    "indented": replaced("><(?!/[tv]>)", ">\n  <"),
    "after a blank line": replaced(r"^<\?xml", "\n<?xml"),
    "with prefixes": lambda parts: (
        parts | {SHEET: re.sub(r"<(/?)(?=\w)", r"<\1x:", parts[SHEET]).replace("xmlns=", "xmlns:x=")}
    ),
    "with inline strings": replaced('t="s"><v>0</v>', 't="inlineStr"><is><t>Nail</t></is>'),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_workbook_reads_the_same_however_it_was_saved(way):
    data = samples.archive(SAVED[way](parts_of(written(stock))))

    assert text_of(data) == '[Sheet "Data"]\nRow|A|B\n-|-|-\n1|Nail|Box\n2|Screw|4'


def test_rows_and_columns_keep_their_names_and_hidden_ones_are_marked():
    def fill(book, sheet):
        sheet.write_row("A1", ["In", "Out", None, "a|b\r\nc"])
        sheet.write("B3", 40)
        sheet.write("XFD1048576", True)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("C:D", options={"hidden": True})
        book.add_worksheet("Blank")
        book.add_worksheet("Old").write("A1", 0)
        book.worksheets()[2].very_hidden()

    assert text_of(written(fill)).splitlines()[1:] == [
        *("Row|A|B|D [hidden]|XFD", "-|-|-|-|-", r"1|In|Out|a\|b<br>c", "3 [hidden]||40", "1048576||||TRUE"),
        *("", '[Sheet "Old", hidden]', "Row|A", "-|-", "1|0"),
    ]
    assert read(written(fill)).blocks[-1].place == Place("sheet", 3, "Old", hidden=True)


def test_a_merge_or_a_link_over_the_whole_sheet_costs_nothing():
    rows = "".join(f"<row><c/><c><v>{number}</v></c></row>" for number in range(99))
    whole = '<mergeCell ref="A1:A1048576"/><hyperlink ref="A1:XFD1048576" location="Top"/>'

    lines = rows_of(with_sheet(f"<row><c><v>7</v></c></row>{rows}{whole}"))

    assert lines[:2] == ["1|[7](#Top) [merged to A1048576]", "2||0"]


def test_a_formula_gives_its_result_or_else_itself():
    cells = [
        "<c><f>1+1</f><v>2</v></c>",
        '<c t="str"><f>T(1)</f><v/></c>',
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
        '<c><f t="shared" si="0">A1*2</f></c>',
        '<c><f t="shared" si="0"/><v/></c>',
    ]
    assert rows_of(with_sheet(f"<row>{''.join(cells)}</row>")) == ["1|2|#DIV/0!|=A1*2|=B1*2"]
    assert rows_of(written(lambda _, sheet: sheet.write_row("A1", [0, "=A1+5"]))) == ["1|0|=A1+5"]


def test_dates_are_read_in_both_systems_and_from_text():
    def fill(book, sheet):
        sheet.write("A1", 0, book.add_format({"num_format": 14}))

    assert rows_of(written(fill, date_1904=True)) == ["1|1904-01-01"]
    assert rows_of(with_sheet('<row><c t="d"><v>2024-03-04T09:30:00Z</v></c></row>')) == [
        "1|2024-03-04 09:30"
    ]


def test_a_discussion_is_given_once_with_its_authors():
    def relations(**targets):
        listed = (
            f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    parts = {
        "xl/worksheets/_rels/sheet1.xml.rels": relations(threadedComment="../t.xml", comments="../c.xml"),
        "xl/persons/person.xml": '<list><person id="1" displayName="Ann"/></list>',
        "xl/c.xml": '<comments><comment ref="A1"><text><t>[Threaded comment]</t></text></comment></comments>',
        "xl/t.xml": '<all><threadedComment ref="A1" personId="1"><text>Low?</text></threadedComment>'
        '<threadedComment ref="A1" parentId="x"><text>No</text></threadedComment></all>',
    }

    assert rows_of(with_sheet("<row><c><v>5</v></c></row>", **parts)) == [
        "1|5 [Comment by Ann: Low?] [Reply: No]"
    ]


def test_tick_boxes_and_pictures_in_cells_are_not_mere_values():
    def fill(book, sheet):
        sheet.insert_checkbox("A1", True)
        sheet.insert_checkbox("B1", False)
        sheet.embed_image(
            "C1", "a.png", {"image_data": io.BytesIO(samples.saved(Image.new("L", (200, 50)).save, "PNG"))}
        )

    content = read(written(fill))

    assert content.blocks[0].markdown.endswith("1|☒|☐|[A picture]")
    assert content.blocks[1].origin == Origin.SCAN
    assert content.left_out == {Omission.PICTURE: 1}


def test_a_workbook_that_barely_fits_numbers_fewer_rows(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 1600)

    lines = rows_of(samples.excel(Data=[[10, 20]] * 200 + [[], [30, 40]]))

    assert [line for line in lines if line != "|10|20"] == ["1|10|20", "100|10|20", "200|10|20", "202|30|40"]


def test_a_sheet_that_is_cut_off_is_never_read_in_part():
    with pytest.raises(FileRefused, match="damaged"):
        read(with_sheet("<row><c><v>1</v></c></row><row>"))


def test_a_workbook_that_barely_fits_gives_a_unit_once_for_its_column(monkeypatch):
    def fill(book, sheet):
        dollars, euros = (book.add_format({"num_format": f"{sign}#,##0.00"}) for sign in "$€")
        sheet.write_column("A1", [1234.5] * 50 + [-20, 0.125], dollars)
        sheet.write_column("B1", [1], dollars)
        sheet.write_column("B2", [1], euros)

    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 500)
    lines = text_of(written(fill)).splitlines()

    assert lines[1] == "Row|A [numbers shown as $#]|B"
    assert lines[3:5] + lines[-2:] == ["1|1234.5|$1.00", "|1234.5|€1.00", "|-20", "|0.125"]


def test_a_tick_box_of_excel_is_in_the_row_that_it_mostly_covers():
    shape = (
        "<v:shape><v:textbox><div><font>Bed &amp; board<br></font></div></v:textbox>"
        '<x:ClientData ObjectType="Checkbox"><x:Anchor>\n 1, 5, 1, 18, 2, 9, 3, 2</x:Anchor>'
        "<x:Checked>1</x:Checked></x:ClientData></v:shape>"
    )
    relations = '<all><Relationship Id="1" Type="x/vmlDrawing" Target="/a.vml"/></all>'

    data = with_sheet("", **{"a.vml": shape, "xl/worksheets/_rels/sheet1.xml.rels": relations})

    assert rows_of(data) == ["3|☒ Bed & board"]


def test_a_currency_that_a_rule_chooses_is_marked():
    def fill(book, sheet):
        sheet.write_row(0, 0, ["EUR", 5, 6], book.add_format({"num_format": "$0"}))
        for cells, look in (("A1:B1", {"num_format": "€0"}), ("C1", {"bold": True})):
            rule = {"type": "formula", "criteria": '=$A$1="EUR"', "format": book.add_format(look)}
            sheet.conditional_format(cells, rule)

    assert rows_of(written(fill)) == [
        "1|EUR|$5 [see conditional format]|$6",
        "",
        '[Conditional format: A1:B1 shown as €0 if $A$1="EUR"]',
    ]


def test_only_excels_own_password_is_tried():
    def locked(password):
        OOXMLFile(io.BytesIO(written(stock))).encrypt(password, output := io.BytesIO())
        return output.getvalue()

    assert rows_of(locked("VelvetSweatshop")) == ["1|Nail|Box", "2|Screw|4"]
    with pytest.raises(FileRefused, match="encrypted"):
        read(locked("secret"))
