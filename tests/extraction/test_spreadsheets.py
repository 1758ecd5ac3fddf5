"""What all formats of spreadsheet have in common, and the ones other than XLSX."""

import struct
from pathlib import Path

import pytest

from extraction.content import Omission, Origin
from extraction.readers.sheets import xls_records
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.reading import read, text_of

FILES = Path(__file__).with_name("sheets")
ORDERS = """[Sheet "Orders"]
Row|A|B|C|D [hidden]
-|-|-|-|-
1|€120 [=119.6]|2024-03-04|37:30|7.5%
2 [hidden]||~~40~~
6|North<br>East|😀10^(6) H_(2)O ~~9~~5 μg|Price [Note: Before tax]
7|[same cell as above]|[Offer](https://example.org/a)|[Map](https://example.org/b)
8|☒ Paid|☐ Sent|#DIV/0!

[Header: R&D draft]

[Text box: Ask first]

[A picture]

[A picture whose text has not been read]

[A chart: Sales]

[Sheet "Old", hidden]
Row|A|B
-|-|-
1|1|1
2|1|1"""


@pytest.mark.parametrize("ending", ["fods", "ods", "xls", "xlsx"])
def test_a_workbook_reads_the_same_in_every_format(ending):
    data = (FILES / f"orders.{ending}").read_bytes()
    content = read(data)

    assert text_of(data) == ORDERS
    assert content.left_out == {Omission.PICTURE: 1, Omission.CHART: 1}
    assert [block.draw().size for block in content.blocks if block.origin == Origin.SCAN] == [(120, 30)]


def test_a_protected_xls_file_opens_and_its_embedded_object_is_no_picture():
    data = (FILES / "protected.xls").read_bytes()

    assert xls_records.is_encrypted(xls_records.stream(data))
    assert text_of(data).endswith("1|Nail|4\n\n[An embedded file]")
    assert read(data).left_out == {Omission.EMBEDDED_FILE: 1}


def test_a_currency_that_a_rule_chooses_is_marked_in_ods():
    text = text_of((FILES / "protected.ods").read_bytes())

    assert "1|Nail|4 [see conditional format]" in text
    assert "[Conditional format: B1:B1 shown as €0 if >1]" in text


def test_an_xls_file_that_is_cut_off_is_never_read_in_part():
    with pytest.raises(FileRefused, match="damaged"):
        read((FILES / "orders.xls").read_bytes()[:5000])


def test_a_bare_xls_stream_with_flaws_in_records_that_nobody_sees_is_read():
    stream = xls_records.stream((FILES / "orders.xls").read_bytes())
    code_page = b"\x42\0\2\0"
    flawed = stream.replace(code_page + b"\xb0\4", code_page + b"\x12\x52")

    assert flawed != stream
    assert text_of(flawed) == ORDERS


def test_a_note_with_padding_after_its_author_is_read():
    stream = xls_records.stream((FILES / "orders.xls").read_bytes())
    [note] = [body for kind, body in xls_records.all_records(stream) if kind == xls_records.NOTE]
    without_author = note[:8] + bytes(len(note) - 8)

    assert len(note) > 12
    assert text_of(stream.replace(note, without_author)) == ORDERS


def test_a_zero_that_libreoffice_saved_in_place_of_text_is_not_taken_for_a_result():
    stream = xls_records.stream((FILES / "orders.xls").read_bytes())
    as_zero = stream.replace(b"\2\0\7\0\0\0\xff\xff", bytes(8))  # the result of 1/0
    joining = as_zero.replace(b"\x1e\1\0\x1e\0\0\6", b"\x1e\1\0\x1e\0\0\x08")

    assert "☐ Sent|0\n" in text_of(as_zero)
    assert "☐ Sent|0 [or unsaved text from =1" in text_of(joining)


def flat(rows):
    return (
        '<office:document xmlns:office="o" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">'
        f'<table name="A">{rows}</table></office:document>'
    ).encode()


@pytest.mark.parametrize(
    ("value", "shown", "given"),
    [
        ('value-type="currency" value="1234.5"', "1.234,50 €", "1.234,50 €"),
        ('value-type="float" value="1234"', "1.234", "1.234 [=1234]"),
        ('value-type="float" value="1.234"', "1,234", "1,234 [=1.234]"),
        ('value-type="float" value="5"', "", "[hidden] 5"),
        ('value-type="float" value="0"', "", "0"),  # as pandas writes it
        ('value-type="currency" value="5" currency="CHF"', None, "5 CHF"),
        ('value-type="percentage" value="0.07"', None, "7%"),
        ('value-type="date" date-value="2024-03-04"', "Mar 24", "Mar 24 [=2024-03-04]"),
        ('value-type="time" time-value="PT37H30M"', "13:30", "13:30 [=37:30:00]"),
        ('formula="of:=SUM([.B1:.B2])"', None, "=SUM(B1:B2)"),
    ],
)
def test_an_opendocument_value_is_clear_in_any_language_and_from_any_program(value, shown, given):
    text = "" if shown is None else f"<p>{shown}</p>"

    assert text_of(flat(f"<table-row><table-cell {value}>{text}</table-cell></table-row>")).endswith(
        f"1|{given}"
    )


def test_repeats_cost_nothing_when_empty_and_are_refused_when_too_many(monkeypatch):
    monkeypatch.setattr("extraction.limits.TEXT_CHARACTERS", 1000)
    cells = '<table-cell number-columns-repeated="16384">{}</table-cell>'
    rows = f'<table-row number-rows-repeated="1048575">{cells}</table-row>'

    assert text_of(
        flat(rows.format("") + "<table-row><table-cell><p>End</p></table-cell></table-row>")
    ).endswith("1048576|End")
    with pytest.raises(FileRefused, match="too large"):
        read(flat(rows.format("<p>x</p>")))


def test_a_cell_that_repeats_past_the_last_column_is_refused():
    with pytest.raises(FileRefused, match="16,384 columns"):
        read(flat('<table-row><table-cell number-columns-repeated="20000"><p>x</p></table-cell></table-row>'))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb2312"])
def test_the_xml_of_excel_2003_is_a_workbook(encoding):
    xml = f"""<?xml version="1.0" encoding="{encoding}"?><?mso-application progid="Excel.Sheet"?>
    <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
      xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
    <Styles>
      <Style ss:ID="share"><NumberFormat ss:Format="Percent"/></Style>
      <Style ss:ID="void" ss:Parent="share"><Font ss:StrikeThrough="1"/></Style>
      <Style ss:ID="hours"><NumberFormat ss:Format="[h]:mm"/></Style>
    </Styles>
    <Worksheet ss:Name="销售"><Table><Column ss:Index="3" ss:Hidden="1"/>
      <Row>
        <Cell ss:MergeAcross="1" ss:HRef="https://example.org">
          <Data ss:Type="String">m<Sup>2</Sup></Data></Cell>
        <Cell ss:StyleID="void"><Data ss:Type="Number">0.075</Data>
          <Comment ss:Author="Ann"><Data>Old</Data></Comment></Cell>
      </Row>
      <Row ss:Index="6" ss:Hidden="1">
        <Cell ss:Index="2"><Data ss:Type="DateTime">2024-03-04T00:00:00.000</Data></Cell>
        <Cell ss:StyleID="hours"><Data ss:Type="DateTime">1900-01-01T13:30:00.000</Data></Cell>
      </Row>
      <Row><Cell ss:StyleID="hours"><Data ss:Type="DateTime">1899-12-31T09:30:00.000</Data></Cell></Row>
    </Table></Worksheet></Workbook>"""

    assert text_of(xml.encode(encoding), "export.xls").splitlines() == [
        *('[Sheet "销售"]', "Row|A|B|C [hidden]", "-|-|-|-"),
        "1|[m^(2)](https://example.org)|[same cell as left]|~~7.50%~~ [Note by Ann: Old]",
        "6 [hidden]||2024-03-04|37:30",
        "7|9:30",
    ]


@pytest.mark.parametrize("text", ["Nail\t4\n", "<html><table><tr><td>Nail<td>4</table></html>"])
def test_text_that_is_only_named_xls_is_read_as_text(text):
    assert "Nail" in text_of(text.encode(), "export.xls")


def record(kind, layout="", *values, texts=()):
    body = struct.pack(f"<{layout}", *values)
    body += b"".join(struct.pack("<I", len(text)) + text.encode("utf-16-le") for text in texts)
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body


def binary_workbook(sheet, styles=b""):
    def relations(**targets):
        listed = (
            f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    kilograms = record(44, "H", 164, texts=['0.0" kg"'])
    parts = {
        "_rels/.rels": relations(officeDocument="xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": relations(sheet="a.bin", styles="b.bin", sharedStrings="c.bin"),
        "xl/workbook.bin": record(156, "II", 0, 1, texts=["sheet", "Costs"]),
        "xl/b.bin": kilograms + record(617) + record(47, "3H", 0, 164, 0) + styles,
        "xl/c.bin": record(19, "B", 0, texts=["Flour"]),
        "xl/a.bin": sheet,
    }
    return samples.archive(parts)


FLOUR = record(0, "IIHBB", 5, 0, 0, 0, 0x10) + record(7, "III", 0, 0, 0) + record(5, "IId", 2, 0, 2.5)


def test_a_binary_workbook_has_its_formats_and_hidden_rows():
    assert text_of(binary_workbook(FLOUR)) == '[Sheet "Costs"]\nRow|A|C\n-|-|-\n6 [hidden]|Flour|2.5 kg'


def test_a_binary_workbook_has_the_header_of_its_first_page():
    margins = record(479, "H", 0, texts=["", "", "", "", "&CDraft", ""])

    assert text_of(binary_workbook(FLOUR + margins)).endswith("[Header: Draft]")


@pytest.mark.parametrize("end", [record(6, "II", 3, 0, texts=["12500"])[:-4], record(550, texts=["lost"])])
def test_a_binary_sheet_that_is_cut_off_or_lacks_its_drawing_is_refused(end):
    with pytest.raises(FileRefused, match="damaged"):
        read(binary_workbook(FLOUR + end))


def test_a_currency_that_a_rule_chooses_is_marked_in_xlsb():
    styles = record(507, "IH", 0, 0) + record(507, "I4H4s", 0, 1, 38, 10, 2, "€0".encode("utf-16-le"))
    rules = record(461, "7I", 2, 0, 1, 5, 5, 1, 2) + record(463, "3I", 1, 0, 0) + record(463, "3I", 1, 0, 1)

    assert text_of(binary_workbook(FLOUR + rules, styles)).endswith(
        "2.5 kg [see conditional format]\n\n"
        "[Conditional format: B6:C6 shown as €0 if a condition holds, which was not read]"
    )


EUROS = struct.pack("<IHHHB", 1 << 25, 1, 9, 2, 1) + "€0".encode("utf-16-le")


@pytest.mark.parametrize(
    ("kind", "rule", "code"),
    [
        (0x1B1, bytes(6) + EUROS, "€0"),
        (0x1B1, bytes(6) + struct.pack("<IHBB", 1 << 25, 0, 0, 9), "0%"),
        (0x87A, bytes(18) + b"\x0f\0\0\0" + EUROS, "€0"),
        (0x87B, bytes(25) + b"\1\x0f\0\0\0" + EUROS, "€0"),
    ],
)
def test_a_currency_that_a_rule_chooses_is_marked_in_xls(kind, rule, code):
    stream = xls_records.stream((FILES / "orders.xls").read_bytes())
    end = stream.rindex(b"\x0a\0\0\0")
    cells = struct.pack("<2H14x4H", 0x1B0, 22, 1, 1, 0, 0)

    text = text_of(stream[:end] + cells + struct.pack("<2H", kind, len(rule)) + rule + stream[end:])

    assert f"2|1 [see conditional format]|1\n\n[Conditional format: A2:A2 shown as {code} if" in text
