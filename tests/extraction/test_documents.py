"""The readers, called here and not in a process of their own."""

import pytest

from conversations.attachments import limits
from extraction import limits as reading_limits
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.reading import read, text_of

OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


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
