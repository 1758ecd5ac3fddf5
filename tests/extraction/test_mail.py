import base64
import io
from email.message import EmailMessage

import pytest
from PIL import Image

from extraction import limits
from extraction.content import Omission, Origin
from tests.extraction.reading import read, text_of


def mail(subject="Rent", text="Plain"):
    message = EmailMessage()
    message["From"] = "Jürgen <j@example.org>"
    message["Subject"] = subject
    message.set_content(text)
    return message


def png(width):
    Image.new("RGB", (width, 100)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def scans(content):
    return [block.draw().width for block in content.blocks if block.origin == Origin.SCAN]


def test_the_richest_body_is_read_once_with_its_pictures():
    message = mail("Grüße")
    message.add_alternative("<s>900</s>950<img src=cid:a alt=Plan>", subtype="html")
    message.get_payload()[1].add_related(png(300), "image", "png", cid="<a>")
    message.add_attachment(png(400), "image", "png", filename="door.png")

    content = read(bytes(message), "a.eml")

    assert [block.markdown for block in content.blocks if block.origin == Origin.TEXT] == [
        *("# Subject: Grüße", "From: Jürgen <j@example.org>", "~~900~~950[A picture: Plan]"),
        *("# Attached file: door.png", "[A picture]"),
    ]
    assert (content.media_type, content.left_out) == ("message/rfc822", {Omission.PICTURE: 2})
    assert scans(content) == [300, 400]


def test_attached_files_are_read_or_named():
    message = mail()
    message.add_attachment(
        "Иван;5".encode("koi8-r"), "text", "csv", filename="счёт.csv", params={"charset": "koi8-r"}
    )
    message.add_attachment(bytes(range(32)), "application", "octet-stream", filename="a.bin")
    message.add_attachment(mail("Earlier", "Grüße"))

    text = text_of(bytes(message))

    assert "# Attached file: счёт.csv\n\nИван;5\n\n" in text
    assert "# Attached file: a.bin\n\n[Not read: This kind of file is not supported." in text
    assert text.endswith("# Attached message\n\n# Subject: Earlier\n\nFrom: Jürgen <j@example.org>\n\nGrüße")
    assert read(bytes(message)).left_out == {Omission.EMBEDDED_FILE: 1}


@pytest.mark.parametrize("as_file", [False, True])
def test_messages_are_read_to_a_depth(as_file):
    message = mail("Deepest")
    for number in range(limits.MAIL_DEPTH + 1):
        inner, message = message, mail(f"Level {number}")
        if as_file:
            message.add_attachment(bytes(inner), "application", "octet-stream", filename="a.eml")
        else:
            message.add_attachment(inner)

    text = text_of(bytes(message))

    assert "Level 0" in text
    assert "Deepest" not in text
    assert f"more than {limits.MAIL_DEPTH} messages deep" in text


INNER = base64.encodebytes(b"From: b\n\nInner")


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Subject: Привет =?utf-8?q?caf=C3=A9?=\n\nx".encode(), "Subject: Привет café"),
        (b"Subject: Gr\xfc\xdfe\n\nx", "Subject: Grüße"),
        (b"Subject: =?iso-2022-jp?B?GyRCRWw1fhsoQg==?=\n =?utf-8?q?!?=\n\nx", "Subject: 東京!"),
        (b'To: "=?iso-8859-1?q?M=FCller?=, A" <a@b>, <@>,\n\nx', "Müller"),
        (b"Content-Type: text/plain; charset=iso-8859-1\n\n5 \x80", "5 €"),
        (b"Content-Type: text/plain; charset=us-ascii\n\n5 \xa3", "5 £"),
        (b"Content-Type: text/plain; format=flowed; delsp=yes\n\n12 \n34\n-- \nA", "1234\n-- \nA"),
        (b"Content-Type: multipart/mixed; boundary=lost\n\nStill here", "Still here"),
        (b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + INNER, "From: b\n\nInner"),
        ('Content-Type: text/csv; name="Köln.csv"\n\n1,2'.encode(), "Attached file: Köln.csv\n\n1,2"),
    ],
    ids=range(10),
)
def test_it_reads_what_mail_programs_write(rest, expected):
    for line_end in (b"\n", b"\r\n", b"\r"):
        data = (b"From a Mon Jan 1\nReceived: by x\n\tat y\nFrom: a\n" + rest).replace(b"\n", line_end)
        assert expected in text_of(data, "a.eml")


def test_a_pick_leaves_unicode_parts_alone():
    message = mail(text="Grüße")
    message.add_attachment("Jürgen".encode("mac-roman"), "text", "csv", filename="a.csv")

    assert read(bytes(message)).encoding == "cp1252"
    assert text_of(bytes(message), encoding="mac-roman").endswith("Grüße\n\n# Attached file: a.csv\n\nJürgen")


def test_a_message_that_was_cut_short_says_so():
    message = mail()
    message.add_attachment("1,2\n" * 100, filename="a.csv")

    assert "cut short" not in text_of(bytes(message))
    assert text_of(bytes(message)[:-200]).endswith("cut short, so parts of it may be missing]")


def test_headers_that_are_not_shown_are_counted():
    assert read(b"Received: by x\nFrom: a\nX-Spam: no\n\nHi", "a.eml").left_out == {Omission.HEADER: 2}


def test_a_message_in_a_text_file_stays_as_it_is():
    assert text_of(bytes(mail()), "headers.txt") == str(mail().as_bytes(), "ascii")
    assert text_of(b"from: a\nretries: 3\n", "config") == "from: a\nretries: 3\n"


def test_a_page_that_was_saved_as_one_file_has_its_styles_and_pictures():
    saved = EmailMessage()
    html = "<link rel=stylesheet href=a.css><b class=old>900</b>950<img src=b%20c.png>"
    saved.set_content(html, subtype="html")
    saved.make_related()
    saved.get_payload()[0]["Content-Location"] = "https://example.org/shop/"
    css = b".old {text-decoration: line-through}"
    saved.add_related(css, "text", "css", headers=["Content-Location: https://example.org/shop/a.css"])
    saved.add_related(
        png(300), "image", "png", headers=["Content-Location: https://example.org/shop/b%20c.png"]
    )

    content = read(bytes(saved), "shop.mhtml")

    assert (content.media_type, content.blocks[0].markdown) == ("text/html", "~~900~~950[A picture]")
    assert scans(content) == [300]
