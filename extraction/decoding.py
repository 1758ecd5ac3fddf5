"""Bytes to text. Unicode is recognised here, since detectors take some of it for binary data."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    **dict.fromkeys([codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE], "utf-32"),
    **dict.fromkeys([codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE], "utf-16"),
}
LATIN = ["cp1252", "cp1250", "cp1254", "cp1257", "cp1258"]
OTHER_ALPHABETS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
EAST_ASIAN = ["cp932", "cp949", "gb18030", "big5hkscs"]
# A sign that stands alone tells nothing of the language: the £ of £5 is no Polish Ł.
LONE_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xbf](?![A-Za-z\x80-\xff])")
ODD_IN_THE_WEST = re.compile(r"[ðþýõ\ufffd]|[ìò]\w|[\xa1-\xbf]\w", re.IGNORECASE)
UNSURE, CLOSE = 0.1, 0.02  # in the detector's confidence
SAMPLE = 2**16


def decode(data: bytes) -> str | None:
    """None if it is not text. Every line ends in a line feed alone, and NULs are left out."""
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return _tidied(data.decode(encoding, "replace"))
    return next((_tidied(text) for text in _readings(data) if _is_text(text)), None)


def _readings(data: bytes) -> Iterator[str]:
    text = data.rstrip(b"\0").decode(errors="replace")
    broken = text.count("\ufffd")
    if broken * 4 <= len(text) - len(text.encode("ascii", "ignore")):  # a stray byte does not undo UTF-8
        yield text
    if b"\0" in data[:SAMPLE]:
        yield data.decode(max("utf-16-le", "utf-16-be", key=lambda order: _plainness(data, order)), "replace")
    elif code_page := _code_page(data):
        yield data.decode(code_page, "replace")


def _plainness(data: bytes, encoding: str) -> tuple[int, int]:
    sample = data[:SAMPLE].decode(encoding, "ignore")
    return sample.count("\n") + sample.count(" "), len(sample.encode("ascii", "ignore"))


def _code_page(data: bytes) -> str | None:
    import chardet  # which is slow to load, and seldom needed

    telling = b"\n".join(line for line in LONE_SIGN.sub(b" ", data).splitlines() if not line.isascii())
    if not telling:
        return LATIN[0]
    # In other scripts such bytes come in runs. Where they do not, they are accents and signs.
    pages = LATIN + (OTHER_ALPHABETS if re.search(rb"[\x80-\xff]{3}", telling) else [])
    pages += EAST_ASIAN if re.search(rb"([\x80-\xff]\S){2}", telling) else []
    page = chardet.detect(telling, include_encodings=pages)["encoding"]
    is_a_tie = page and telling.decode(page, "replace") == telling.decode(LATIN[0], "replace")
    return LATIN[0] if is_a_tie or (page and pages == LATIN and _is_close_call(telling)) else page


def _is_close_call(telling: bytes) -> bool:
    """A few words tell little, and then the commonest page wins, unless it would make odd words of them."""
    import chardet

    if ODD_IN_THE_WEST.search(telling.decode(LATIN[0], "replace")):
        return False
    guesses = chardet.detect_all(telling, ignore_threshold=True, include_encodings=LATIN)
    scores = {
        codecs.lookup(each["encoding"]).name: each["confidence"] for each in guesses if each["encoding"]
    }
    best = max(scores.values(), default=1)
    return best < UNSURE and best - scores.get(LATIN[0], -1) < CLOSE


def _is_text(text: str) -> bool:
    sample = re.sub("[\t-\r\x1a\x1b]", " ", text[:SAMPLE])  # with a terminal's colours, and DOS's end mark
    odd = sum(unicodedata.category(character) in ("Cc", "Co") for character in sample)
    return odd <= len(sample) // 50 + ("\0" in sample)


def _tidied(text: str) -> str:
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
