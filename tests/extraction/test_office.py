"""What Word, PowerPoint and OpenDocument files have in common.

LibreOffice wrote the packed files in `office/` from the flat ones: soffice --convert-to docx contract.fodt
"""

import base64
import io
import re
import zipfile
from pathlib import Path

import pytest

from extraction import limits
from extraction.content import Omission
from extraction.readers.common.numerals import spelled
from extraction.refusals import FileRefused
from tests.conversations.attachments.samples import archive
from tests.extraction.packages import opendocument, word
from tests.extraction.reading import read, text_of

OFFICE, OPEN = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"
MEDIA_TYPES = {
    "contract.docx": f"{OFFICE}.wordprocessingml.document",
    "contract.odt": f"{OPEN}.text",
    "contract.fodt": f"{OPEN}.text-flat-xml",
    "talk.pptx": f"{OFFICE}.presentationml.presentation",
    "talk.odp": f"{OPEN}.presentation",
    "talk.fodp": f"{OPEN}.presentation-flat-xml",
}
IN_ALL = [
    *("10^(6) drops of H_(2)O", "Rent ~~900~~950", "50 μg ☑ Yes ☐ No", "[here](https://example.org/rooms)"),
    (
        "| Who | Money | [same cell as left] |\n|---|---|---|\n| Ann |  | 75 |\n"
        "| [same cell as above] | 40<br>41 |"
    ),
    *(r"$\frac{1}{x^{5}}$", "[A picture: A receipt]", "[A chart: Sales]", "| Tea |", "| 4.5 |"),
    "[Comment by Ann: Too low?]",
]
IN_TEXTS = [
    *(
        "[Header: Confidential]\n\n# Part I. Terms",
        "250[footnote 1] euros[endnote ",
        "[footnote 1]: Before tax",
    ),
    *("Within six days", "Offer [Hidden: at most 80]", "deposit[Comment", "☒ Pets ☒", "Car Blue"),
    "4. Payment\n\n  4.1 When\n\n  4.2 How\n\n    (a) By card\n\nBetween\n\n5. Notice",
    *("| ¦ 1 ¦ 2 ¦ |", "Boxed", "[Footer: Acme Ltd]"),
]
IN_TALKS = [
    *("[Slide 1]\n# Terms", "a) Sign\nb) Pay\n\nLeft\n\nRight", "[Speaker notes: Speak slowly]"),
    *("[Slide 2, hidden]\n# Figures", "| May | 3 |"),
]


def sample(name):
    return (Path(__file__).parent / "office" / name).read_bytes()


def entries_of(name):
    with zipfile.ZipFile(io.BytesIO(sample(name))) as packed:
        return {entry: packed.read(entry) for entry in packed.namelist()}


def replaced(entries, old, new):
    return {name: re.sub(old.encode(), new.encode(), data) for name, data in entries.items()}


@pytest.mark.parametrize("name", MEDIA_TYPES)
def test_a_file_from_libreoffice_keeps_its_meaning(name):
    content, text = read(sample(name)), text_of(sample(name))

    expected = IN_ALL + (IN_TEXTS if name.startswith("contract") else IN_TALKS)
    assert [words for words in expected if text.count(words) != 1] == []
    assert content.media_type == MEDIA_TYPES[name]
    assert content.left_out == {Omission.PICTURE: 1, Omission.CHART: 1}
    assert [block.draw().size for block in content.blocks if block.draw] == [(160, 40)]


def test_rtf_from_libreoffice_reads_like_the_other_formats():
    text = text_of(sample("contract.rtf"))

    # LibreOffice saves a chart as a picture there, and an old tick box without its state.
    missing = [words for words in IN_ALL + IN_TEXTS if text.count(words) != 1]
    assert missing == ["[A chart: Sales]", "| Tea |", "| 4.5 |", "☒ Pets ☒"]


def test_accents_read_the_same_however_they_are_stored():
    stored = "Cafe\u0301 \u1112\u1161\u11ab \ufa19"
    page = f"<html><body>{stored}</body></html>".encode()

    for data in (word(f"<w:p><w:r><w:t>{stored}</w:t></w:r></w:p>"), opendocument(f"<p>{stored}</p>"), page):
        assert text_of(data) == "Caf\xe9 \ud55c \ufa19"


def strict(entries):
    return archive(
        replaced(
            entries, r"schemas.openxmlformats.org/(\w+ml|officeDocument)/2006", r"purl.oclc.org/ooxml/\1"
        )
    )


def in_capitals(entries):
    return archive({name.upper(): data for name, data in entries.items()})


def with_backslashes(entries):
    return archive({name.replace("/", "\\"): data for name, data in entries.items()})


def moved(entries):
    usual = r"\b(word|ppt)/"
    return archive({re.sub(usual, "x/", name): data for name, data in replaced(entries, usual, "x/").items()})


def flat(entries):
    def content(name, data):
        if name.endswith((".xml", ".rels")):
            return f"<pkg:xmlData>{data.decode().partition('?>')[2]}</pkg:xmlData>"
        return f"<pkg:binaryData>{base64.b64encode(data).decode()}</pkg:binaryData>"

    parts = "".join(
        f'<pkg:part pkg:name="/{name}">{content(name, data)}</pkg:part>' for name, data in entries.items()
    )
    return (
        f'<?mso-application progid="Word.Document"?><pkg:package xmlns:pkg="urn:p">{parts}</pkg:package>'
    ).encode()


@pytest.mark.parametrize("name", ["contract.docx", "talk.pptx"])
@pytest.mark.parametrize("save", [strict, in_capitals, with_backslashes, moved, flat])
def test_a_package_reads_the_same_however_it_was_saved(name, save):
    assert text_of(save(entries_of(name))) == text_of(sample(name))


@pytest.mark.parametrize(
    ("name", "variant", "media_type"),
    [
        ("contract.docx", f"{OFFICE}.wordprocessingml.template", None),
        (
            "contract.docx",
            "application/vnd.ms-word.document.macroEnabled",
            "application/vnd.ms-word.document.macroEnabled.12",
        ),
        ("talk.pptx", f"{OFFICE}.presentationml.slideshow", None),
        ("contract.odt", f"{OPEN}.text-template", None),
    ],
)
def test_a_variant_has_its_own_media_type(name, variant, media_type):
    data = archive(replaced(entries_of(name), MEDIA_TYPES[name], variant))

    assert read(data).media_type == (media_type or variant)


def test_numbers_are_spelled_in_their_series():
    cases = [(28, "a"), (14, "I"), (7, "01"), (21, "一"), (3, "①"), (2, "А"), (10**9, "i")]

    assert [spelled(*case) for case in cases] == ["bb", "XIV", "07", "二十一", "③", "Б", "1000000000"]
    assert (spelled(28, "a", carries=True), spelled(12, "甲"), spelled(3, "One")) == ("ab", "12", "3")


REFUSED = {
    "nested more than 200 deep": word("<w:sdt>" * 200 + "</w:sdt>" * 200),
    "more than 5,000 XML elements": word("<w:p/>" * 5000),
    "characters of text": word(
        '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="999999999"/></w:tcPr></w:tc></w:tr></w:tbl>'
    ),
    "holds more than": opendocument('<table><table-row number-rows-repeated="999999999"/></table>'),
    "5,000 XML": word(
        '<w:p><w:r><w:drawing><chart r:id="chart"/></w:drawing></w:r></w:p>' * 9, chart="<x/>" * 999
    ),
    "encrypted": archive({"mimetype": f"{OPEN}.text", "META-INF/manifest.xml": "<encryption-data/>"}),
    "damaged": archive({"mimetype": f"{OPEN}.text"}),
    "not supported": archive({"mimetype": "application/epub+zip"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(monkeypatch, cause):
    monkeypatch.setattr(limits, "XML_ELEMENTS", 5000)

    with pytest.raises(FileRefused, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("<w:sdt>", "</w:sdt>"), ("<w:r><w:pict><w:txbxContent><w:p>", "</w:p></w:txbxContent></w:pict></w:r>")],
)
def test_nesting_just_within_the_limit_is_read(opening, closing):
    times = (limits.XML_DEPTH - 5) // opening.count("<")

    assert text_of(word(f"<w:p>{opening * times}<w:r><w:t>Deep</w:t></w:r>{closing * times}</w:p>")) == "Deep"
