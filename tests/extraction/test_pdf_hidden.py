"""What a PDF holds and does not show."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import BooleanObject

from tests.conversations.attachments.samples import saved
from tests.extraction.pdfs import annotation, pdf, resources, stream, text, value
from tests.extraction.reading import read


def markdown(data):
    return [block.markdown for block in read(data).blocks]


def glyphs(x, y, words):
    """An object for each letter, as browsers write."""
    return "".join(text(x + 6 * at, y, letter) for at, letter in enumerate(words))


def clipped(x, width, content):
    return f"q {x} 695 {width} 15 re W n {content} Q\n"


@pytest.mark.parametrize("write", [text, glyphs])
def test_what_overflows_a_cell_does_not_mix_with_the_next(write):
    page = clipped(50, 49, write(50, 700, "Ref 123456789 paid")) + write(101, 700, "950.00")

    assert markdown(pdf(page)) == ["Ref 1234… 950.00", "[Cut off on the page: 123456789 paid]"]


@pytest.mark.parametrize("write", [text, glyphs])
def test_a_number_whose_start_is_cut_off_says_so(write):
    page = write(50, 700, "Room 12") + clipped(97, 30, write(80, 700, "8,765.00"))

    assert sorted(markdown(pdf(page))) == ["Room 12 …65.00", "[Cut off on the page: 8,765.00]"]


def test_a_cell_of_which_a_browser_kept_only_what_is_shown_does_not_join_the_next():
    page = clipped(50, 22.5, text(50, 700, "1234")) + text(74, 700, "950")

    assert markdown(pdf(page)) == ["1234… 950"]


def test_text_that_fits_its_clip_is_read_as_it_is():
    assert markdown(pdf(f"q 50 700 60 7 re W n {text(50, 700, 'pay 1,950')} Q")) == ["pay 1,950"]


def test_what_is_cropped_off_an_embedded_page_stays_out_of_the_text():
    writer = PdfWriter()
    inner = (text(0, 50, "Shown") + text(0, 0, "Cropped 7")).encode()
    form = stream(writer, inner, Subtype="/Form", BBox=[0, -5, 99, 99], Resources=resources(writer))
    content = "q 1 0 0 1 50 600 cm 0 40 99 30 re W n /X Do Q " + text(50, 600, "Rent 950")
    used = {**resources(writer).get_object(), "/XObject": value({"X": form})}
    entries = {key[1:]: each for key, each in used.items()}
    writer.add_blank_page(600, 800).update(
        value({"Resources": entries, "Contents": stream(writer, content.encode())})
    )

    assert markdown(saved(writer.write)) == ["Shown", "Rent 950", "[Cut off on the page: Cropped 7]"]


def form_with():
    shown = annotation("Widget", [90, 695, 190, 710], FT="/Tx", T="name", V="Ann")
    writer = PdfWriter(clone_from=io.BytesIO(pdf(text(50, 700, "Name"), annotations=[shown])))
    return writer, writer.root_object["/AcroForm"]


def test_fields_that_are_on_no_page_are_read():
    writer, form = form_with()
    for field in (
        {"FT": "/Tx", "T": "total", "V": "1,950"},
        {"FT": "/Btn", "T": "agreed", "V": "/Yes"},
        {"FT": "/Tx", "T": "empty"},
        {"FT": "/Tx", "T": "pin", "V": "1234", "Ff": 1 << 13},
    ):
        form["/Fields"].append(writer._add_object(value(field)))

    assert markdown(saved(writer.write)) == [
        "Name [name: Ann]",
        "[Values in this form that are shown on no page]\n[total: 1,950]\n[agreed: ☒ Yes]",
    ]


XFA = """<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">
<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><claim>
<buyer><name>Jörg</name><phone/></buyer>
<why><body xmlns="http://www.w3.org/1999/xhtml"><p>Late</p><p>again</p></body></why>
</claim></xfa:data></xfa:datasets></xdp:xdp>"""


@pytest.mark.parametrize(
    ("xml", "values"),
    [
        (XFA, ["[buyer / name: Jörg]", "[claim / why: Late again]"]),
        (XFA[:99], ["[Error: the list of the form's values could not be read]"]),
    ],
)
def test_a_dynamic_forms_values_are_read(xml, values):
    writer, form = form_with()
    form.update(value({"XFA": stream(writer, xml.encode())}))
    writer.root_object.update(value({"NeedsRendering": BooleanObject(True)}))

    assert sorted(markdown(saved(writer.write))[-1].splitlines()[1:]) == values
