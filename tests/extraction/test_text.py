import codecs
import random
import zlib

import pytest

from extraction.decoding import decode

TEXTS = [
    ("cp1252", "café\n"),
    *(
        ("cp1252", f"{words}\n")
        for words in ("plaît", "S'il vous plaît", "maître", "Où est le dîner ?", "naïve")
    ),
    ("cp1250", "Děkuji\n"),
    ("cp1257", "Labrīt\n"),
    ("cp1252", "Name;Ort\nMüller;Köln\nWeiß;München\n"),
    ("cp1252", "name,price\nCrème brûlée,4 €\n"),
    ("cp1252", "item,price\nTea,£5\nCake,£12\n"),
    ("cp1252", "price,£5\ntemp,20°C\nsize,5µm ±1\n"),
    ("cp1252", "café,£5\n"),
    ("cp1252", "He said “hello” – it’s fine…\n"),
    ("cp1252", "El niño comió mañana, ¿verdad? Sí, señor.\n"),
    ("cp1252", "Perché la città è così più bella?\n"),
    ("cp1252", "Smørrebrød på Ærø\n"),
    ("cp1252", "a,b\n" * 60_000 + "naïve,señor\n"),
    ("cp1252", "\x1b[31mred\x1b[0m\n"),
    ("cp1250", "imię;miasto\nŁukasz;Łódź\nMałgorzata;Gdańsk\n"),
    ("cp1250", "Dobrý den, děkuji za včerejší schůzku.\n"),
    ("cp1251", "id,name\n1,Иван\n2,Ольга\n"),
    ("cp1253", "Καλημέρα, αυτή είναι η αναφορά του μήνα.\n"),
    ("cp1254", "Günaydın, bu ayın raporu çok güzel değil.\n"),
    ("cp1255", "שלום, זהו הדוח של החודש שעבר.\n"),
    ("cp1256", "مرحبا، هذا هو تقرير الشهر الماضي.\n"),
    ("cp1257", "Labas rytas, ačiū už šią žinutę, mūsų įmonė dėkoja.\n"),
    ("cp874", "สวัสดีครับ นี่คือรายงานของเดือนที่แล้ว\n"),
    ("cp932", "名前,都市\n田中,東京\n"),
    ("cp936", "姓名,城市\n张三,北京\n"),
    ("cp949", "안녕하세요, 지난달 보고서입니다.\n"),
    ("cp950", "你好，這是上個月的報告，請查收。\n"),
]


@pytest.mark.parametrize(("code_page", "text"), TEXTS, ids=range(len(TEXTS)))
def test_text_reads_the_same_however_it_was_saved(code_page, text):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
        for line_end in ("\n", "\r\n", "\r"):
            assert decode(text.replace("\n", line_end).encode(encoding)) == text, encoding
    assert decode(codecs.BOM_UTF16_BE + text.encode("utf-16-be")) == text


def test_a_stray_byte_or_a_nul_does_not_spoil_the_rest():
    text = "Grüße aus Köln, schön ist es hier, und das Wetter ist auch gut."

    assert decode(text.encode() + b"\xc3") == text + "\ufffd"
    assert decode(text.encode() + b"\0") == text
    assert decode(b"id,name\n1,Ann\0\n") == "id,name\n1,Ann\n"
    assert decode(b"A name that is padded".ljust(4096, b"\0")) == "A name that is padded"


def test_binary_data_is_not_text():
    noise = [random.Random(seed).randbytes(2000) for seed in range(20)]

    for data in [*noise, zlib.compress(noise[0]), b"\1\0\0\0\2\0\0\0" * 50]:
        assert decode(data) is None
