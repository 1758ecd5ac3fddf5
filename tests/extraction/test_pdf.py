import io

import pytest
from pypdf import PdfWriter

from extraction import limits
from extraction.content import Omission, Origin
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.pdfs import annotation, pdf, picture, text, value
from tests.extraction.reading import read, text_of


def test_a_pdf_is_read_by_page_and_says_which_pages_are_blank():
    assert (
        text_of(samples.pdf("Première page", ""))
        == "[Page 1]\nPremière page\n\n[Page 2]\n[This page is blank, or nothing on it could be read]"
    )


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_pdf_that_opens_without_a_password_is_read(algorithm):
    locked = samples.pdf("Open", user_password="", owner_password="owner", algorithm=algorithm)

    assert text_of(locked) == "[Page 1]\nOpen"


def test_stray_bytes_round_a_pdf_are_ignored_and_text_that_mentions_one_is_text():
    assert text_of(b"\xef\xbb\xbf\r\n" + samples.pdf("Hi") + b"\0\0") == "[Page 1]\nHi"
    assert read(b'MARK = "%PDF-1.7"\n').media_type == "text/plain"


@pytest.mark.parametrize(("dpi", "drawn_dpi"), [(300, 200), (100, 100)])
def test_a_scanned_page_is_drawn_at_200_dpi_unless_it_has_fewer(dpi, drawn_dpi):
    content = read(samples.image("PDF", (11 * dpi, 2 * dpi), resolution=dpi))

    [block] = content.blocks
    assert (block.origin, block.box, content.left_out) == (Origin.SCAN, (0, 0, 1, 1), {})
    assert block.draw().size == pytest.approx((11 * drawn_dpi, 2 * drawn_dpi), abs=1)


WHOLE_PAGE = picture(0, 0, 600, 800)
LETTER = "{0} 700 m" + " {0} 710 {1} 710 {1} 700 c {1} 705 {0} 705 {0} 700 c" * 2 + " f\n"
OUTLINES = "".join(LETTER.format(x, x + 6) for x in range(50, 200, 8))
GARBLED = "BT /G 10 Tf 50 700 Td <002b0048004f004f0052000300140015> Tj ET"
STRIPS = "".join(picture(0, y, 600, 20) for y in range(0, 800, 20))


@pytest.mark.parametrize("page", [WHOLE_PAGE, STRIPS, OUTLINES, GARBLED])
def test_each_page_without_usable_text_is_one_scan(page):
    content = read(pdf(page, page))

    assert [(block.origin, block.place.number) for block in content.blocks] == [
        (Origin.SCAN, 1),
        (Origin.SCAN, 2),
    ]
    assert not content.left_out
    assert content.blocks[1].draw().convert("L").getextrema()[0] < 128


def test_a_huge_page_is_drawn_with_a_bounded_number_of_pixels(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_PIXELS", 10_000)

    assert read(pdf(picture(0, 0, 9000, 9000), MediaBox=[0, 0, 9000, 9000])).blocks[0].draw().width in (
        100,
        101,
    )


SLOPING = "".join(text(50 + 32 * at, 700 + at, "word", size=10 + at % 2) for at in range(6))


@pytest.mark.parametrize("page", [f"{WHOLE_PAGE} 3 Tr {SLOPING}", SLOPING + WHOLE_PAGE])
def test_a_scan_with_a_text_layer_is_not_scanned_again(page):
    [block] = read(pdf(page)).blocks

    assert (block.origin, block.markdown.split()) == (Origin.RECOGNISED, ["word"] * 6)


def test_a_scan_with_a_stamped_line_is_drawn_without_that_line():
    content = read(pdf(WHOLE_PAGE + text(50, 20, "Filed 3 May")))

    assert [block.origin for block in content.blocks] == [Origin.SCAN, Origin.TEXT]
    assert content.blocks[0].draw().convert("L").getextrema() == (100, 100)
    assert not content.left_out


def test_a_picture_is_scanned_in_its_place_but_not_a_repeat_nor_an_icon():
    page = (
        text(50, 700, "Above")
        + picture(50, 500, 144, 72)
        + text(50, 400, "Below")
        + picture(50, 100, 12, 12, 200)
    )

    content = read(pdf(page, page))

    assert [block.origin == Origin.SCAN for block in content.blocks] == [False, True, False, False, False]
    assert content.blocks[1].draw().size == pytest.approx((144, 72), abs=2)
    assert content.left_out == {Omission.PICTURE: 1}


def test_charts_drawings_and_embedded_files_are_counted():
    bars = "".join(f"{100 + 20 * at} 500 15 {height} re f\n" for at, height in enumerate((30, 80, 50)))
    ink = annotation("Ink", [50, 300, 150, 340], InkList=[[50, 300, 150, 340]])
    writer = PdfWriter(io.BytesIO(pdf(text(50, 700, "Sales") + bars, annotations=[ink])))
    writer.add_attachment("sales.csv", b"1,2")

    content = read(samples.saved(writer.write))

    assert [block.markdown for block in content.blocks] == ["Sales", "[A chart or drawing]", "[A drawing]"]
    assert content.left_out == {Omission.DRAWING: 2, Omission.EMBEDDED_FILE: 1}


PLOTS = {
    "bars": "110 500 30 50 re f 220 500 30 85 re f",
    "line": "110 510 m 170 585 l 240 540 l S",
    "dots": "105 500 170 90 re S 120 560 3 3 re f 230 520 3 3 re f",
}


@pytest.mark.parametrize("plot", PLOTS)
def test_a_chart_is_counted_and_its_labels_stay_out_of_the_text(plot):
    labels = "".join(text(80, 497 + 30 * at, f"{at * 0.5 + 1:g}") for at in range(4))
    labels += text(115, 488, "May") + text(225, 488, "June")

    content = read(pdf(text(50, 700, "Above") + labels + text(50, 400, "Below") + PLOTS[plot]))

    assert [block.markdown for block in content.blocks] == [
        "Above",
        "[A chart, of which only the labels are read: 2.5; 2; 1.5; 1; May; June]",
        "Below",
    ]
    assert content.left_out == {Omission.CHART: 1}


def test_a_cut_off_file_is_refused_even_if_its_first_pages_could_be_read():
    whole = pdf(text(50, 700, "One"), text(50, 700, "Two"))
    trailer = whole[whole.rindex(b"trailer") : whole.rindex(b"startxref")]
    start = whole[: whole.rindex(b"BT /C")].replace(b"1 0 obj", trailer + b"1 0 obj", 1)

    with pytest.raises(FileRefused, match="damaged"):
        read(start)


def test_a_pdf_of_blank_pages_is_refused_as_empty():
    with pytest.raises(FileRefused, match="empty"):
        read(pdf("", "1 g 0 0 600 800 re f"))


def test_a_tagged_picture_gives_its_alternative_text():
    page = text(50, 700, "Above") + f"/Figure <</MCID 0>> BDC {picture(50, 500, 144, 72)} EMC"
    writer = PdfWriter(io.BytesIO(pdf(page, StructParents=0)))
    tree = writer._add_object(value({"Type": "/StructTreeRoot"}))
    tag = {"S": "/Figure", "P": tree, "Pg": writer.pages[0].indirect_reference, "K": 0, "Alt": "A mill"}
    figure = writer._add_object(value(tag))
    tree.get_object().update(value({"K": [figure], "ParentTree": {"Nums": [0, [figure]]}}))
    writer.root_object.update(value({"StructTreeRoot": tree, "MarkInfo": {"Marked": 1}}))

    assert "Above\n\n[A picture: A mill]" in text_of(samples.saved(writer.write))


def test_a_number_that_ocr_has_spread_over_its_place_stays_whole():
    layer = "3 Tr 2 Tc " + text(50, 700, "13858") + "0 Tc " + text(90, 700, "8 Ltd")

    assert read(pdf(WHOLE_PAGE + layer)).blocks[0].markdown == "138588 Ltd"


def test_padding_after_the_end_of_a_pdf_is_no_damage():
    assert text_of(samples.pdf("Hi") + bytes(20_000)) == "[Page 1]\nHi"
