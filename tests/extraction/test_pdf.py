import pytest

from extraction.content import Origin
from tests.conversations.attachments import samples
from tests.extraction.reading import read, text_of


def test_a_pdf_is_read_by_page_and_says_which_pages_are_blank():
    assert (
        text_of(samples.pdf("Première page", ""))
        == "[Page 1]\nPremière page\n\n[Page 2]\n[This page is blank]"
    )


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_pdf_that_opens_without_a_password_is_read(algorithm):
    locked = samples.pdf("Open", user_password="", owner_password="owner", algorithm=algorithm)

    assert text_of(locked) == "[Page 1]\nOpen"


def test_stray_bytes_round_a_pdf_are_ignored_and_text_that_mentions_one_is_text():
    assert text_of(b"\xef\xbb\xbf\r\n" + samples.pdf("Hi") + b"\0\0") == "[Page 1]\nHi"
    assert read(b'MARK = "%PDF-1.7"\n').media_type == "text/plain"


def test_a_scanned_page_is_drawn_at_200_dpi():
    content = read(samples.image("PDF", (720, 360)))

    [block] = content.blocks
    assert (block.origin, block.box, content.left_out) == (Origin.SCAN, (0, 0, 1, 1), {})
    assert block.draw().size == (2000, 1000)
