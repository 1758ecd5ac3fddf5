"""The readers, called here and not in a process of their own."""

import datetime
import io
import re
import zipfile

import pytest

from conversations.attachments import limits
from extraction import limits as reading_limits
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.reading import read, text_of

OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


def test_a_workbook_gives_each_sheet_as_csv_with_values_as_people_mean_them():
    day, moment = datetime.date(2024, 3, 15), datetime.datetime.fromisoformat("2024-03-15 09:30")
    rows = [["a,b", None, True], [], [day, moment, 0.1 + 0.2], [0.075, 501, "=A4*2"]]
    book = samples.workbook(Sales=rows, Blank=[], Old=[[0]])
    book["Sales"]["A4"].number_format, book["Sales"]["B4"].number_format = "0.0%", "00000"
    book["Old"].sheet_state = "hidden"

    assert text_of(samples.saved(book.save)).splitlines() == [
        *("[Sheet: Sales]", '"a,b",,TRUE', "2024-03-15,2024-03-15 09:30:00,0.3", "7.5%,00501,=A4*2"),
        *("[Sheet: Old, hidden]", "0"),
    ]


def test_a_formula_gives_its_saved_result_and_a_wrong_stated_size_hides_nothing():
    with zipfile.ZipFile(io.BytesIO(samples.excel(A=[[1, "=A1*2", "=T(1)"], [3]]))) as packed:
        entries = {name: packed.read(name).decode() for name in packed.namelist()}
    sheet = re.sub(r"<v ?/>|<v></v>", "<v>2</v>", entries["xl/worksheets/sheet1.xml"], count=1)
    entries["xl/worksheets/sheet1.xml"] = sheet.replace("A1:C2", "A1").replace('r="C1"', 'r="C1" t="str"')

    assert text_of(samples.archive(entries)) == "[Sheet: A]\n1,2\n3"


REFUSED = {
    "empty": [b"", b"\xef\xbb\xbf \r\n", samples.word(), samples.excel(Blank=[])],
    "encrypted": [
        samples.pdf("Secret", user_password="open", algorithm="AES-256"),
        OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"),
    ],
    "damaged": [
        *(
            whole[: len(whole) // 2]
            for whole in (samples.pdf("Hi"), samples.word("Hi"), samples.image("PNG"))
        ),
        samples.archive({"xl/workbook.xml": "<"}),
        samples.archive({"word/document.xml": '<!DOCTYPE d [<!ENTITY e "e">]><d><p><t>&e;</t></p></d>'}),
    ],
    "unsupported": [
        *(OLD_OFFICE, samples.archive({"a.txt": "Hi"}), samples.archive({"[Content_Types].xml": ""})),
        bytes(range(256)),
    ],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    for content in REFUSED[cause]:
        with pytest.raises(FileRefused) as refusal:
            read(content)
        assert refusal.value.code == cause, content[:40]


@pytest.mark.parametrize(
    "make", [str.encode, samples.pdf, samples.word, lambda text: samples.excel(Sheet=[[text]])]
)
def test_too_much_text_is_refused_and_never_cut(monkeypatch, make):
    monkeypatch.setattr(reading_limits, "TEXT_CHARACTERS", 100)

    assert "x" * 80 in text_of(make("x" * 80))
    with pytest.raises(FileRefused, match="more than 100 characters"):
        read(make("x" * 101))


def test_a_document_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(reading_limits, "UNPACKED_BYTES", limits.MIB)

    with pytest.raises(FileRefused, match="unpacks to more than 1 MiB"):
        read(samples.archive({"word/document.xml": " " * (limits.MIB + 1)}))
