import codecs
import random
import zlib

import pytest

from extraction.decoding import UNICODE, decode
from extraction.encodings import CHOICES, LANGUAGES, code_pages
from extraction.refusals import FileRefused
from tests.extraction.reading import read, text_of

TEXTS = [
    ("", "cp1252", "item,price\nTea,£5\nCake,£12\n"),
    ("en-GB,en", "cp1252", "price,£5\ntemp,20°C\nsize,5µm ±1\n"),
    ("en-US,en", "cp1252", "He said “hello” – it’s fine…\n"),
    ("en", "cp1252", "a,b\n" * 70_000 + "naïve,señor\n"),
    ("de-CH,de,en-US,en,fr", "cp1252", "Name;Ort\nMüller;Köln\nWeiß;München\n"),
    ("fr,en", "cp1252", "Crème brûlée;4 €\n"),
    ("pl,en-US,en", "cp1250", "cena;5 zł\n"),
    ("en-US,en,pl", "cp1250", "imię;miasto\nŁukasz;Łódź\nMałgorzata;Gdańsk\n"),
    ("es,pl,lt", "cp1252", "1;año\n"),
    ("lt,de,en", "cp1257", "1;šį\n"),
    ("cs", "cp1250", "Děkuji\n"),
    ("sr-Latn-RS,sr", "cp1250", "Đorđe;Niš\n"),
    ("sr", "cp1251", "Ђорђе;Ниш\n"),
    ("ru-RU,ru,en", "cp1251", "id;Ян\n"),
    ("en-US,en,uk", "cp1251", "id,name\n1,Іван\n2,Ольга\n"),
    ("de,ru", "cp1251", "id,name\n1,Иван\n2,Ольга\n"),
    ("el", "cp1253", "Νίκος;5 €\n"),
    ("tr,en", "cp1254", "Işık;Muğla\n"),
    ("he", "cp1255", "שלום,5 ₪\n"),
    ("ar-EG", "cp1256", "مرحبا,5\n"),
    ("lv", "cp1257", "Labrīt\n"),
    ("vi", "cp1258", "Đông,5 ₫\n"),
    ("th", "cp874", "สวัสดี,5\n"),
    ("ja,en-US", "cp932", "名前,都市\n田中,①\n"),
    ("ko-KR,ko", "cp949", "이름,5 €\n"),
    ("zh-CN,zh", "gb18030", "姓名,城市\n张三,北京\n"),
    ("zh-TW,zh,en", "cp950", "姓名,5 €\n"),
]


@pytest.mark.parametrize(("languages", "code_page", "text"), TEXTS, ids=range(len(TEXTS)))
def test_text_reads_the_same_however_it_was_saved(languages, code_page, text):
    languages = languages.split(",") if languages else []

    for line_end in ("\n", "\r\n", "\r"):
        saved = text.replace("\n", line_end)
        assert decode(saved.encode(code_page), languages) == (text, code_page)
    for encoding in UNICODE:
        assert decode(text.encode(encoding), languages) == (text, ""), encoding
    assert decode(codecs.BOM_UTF16_BE + text.encode("utf-16-be"), languages) == (text, "")


@pytest.mark.parametrize("code_page", LANGUAGES)
def test_a_lone_currency_sign_reads_right_in_every_language(code_page):
    signs = {"cp932": b"\x81\x92", "gb18030": b"\x80"}
    sign = signs.get(code_page) or "€".encode(code_page)

    for language in LANGUAGES[code_page].split():
        text, encoding = decode(b"Tea," + sign + b"5\r\n", [language, "en"])
        assert text == ("Tea,￡5\n" if code_page == "cp932" else "Tea,€5\n")
        assert encoding == code_page
    assert code_page in CHOICES


def test_a_language_counts_once_in_the_form_that_is_listed_first():
    assert code_pages(["zh-TW", "zh", "en-US", "en", "ja"]) == ["cp950", "cp932"]


def test_the_user_can_pick_another_encoding():
    data = "Jürgen Müller\n".encode("mac-roman")

    assert read(data).encoding == "cp1252"
    assert text_of(data, encoding="mac-roman") == "Jürgen Müller\n"
    assert all(read(data, encoding=choice).encoding == choice for choice in CHOICES)


@pytest.mark.parametrize("text", ["BMI,Age\n22,30\n", "\x1b[31mred\x1b[0m\n", "a,b\n\x1a"])
def test_ascii_has_no_encoding_to_check(text):
    assert decode(text.encode(), ["ja"]) == (text, "")


def test_binary_data_is_refused_whatever_is_picked():
    noise = [random.Random(seed).randbytes(2000) for seed in range(20)]

    for data in [*noise, zlib.compress(noise[0]), b"\1\0\0\0\2\0\0\0" * 50]:
        assert decode(data) is None
    with pytest.raises(FileRefused, match="not supported"):
        read(noise[0], encoding="cp1252")


def test_markdown_gets_headings_and_stays_as_it_is():
    text = "\n\n# Trip\n\nGo.\n\n\n## Cost\n\n```sh\n\n# no heading\n\n```\n\n\n\nDays\n----\n\n  Two  \n"

    assert text_of(text.encode(), "trip.md") == text
    assert [block.level for block in read(text.encode(), "trip.md").blocks if block.level] == [1, 2, 2]
    assert not any(block.level for block in read(text.encode(), "trip.py").blocks)
