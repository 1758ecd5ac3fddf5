"""The numbers and bullets of lists. Files store none, and people refer to them: "What does 4.2(a) say?"."""

import string

from extraction import symbols

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
ALPHABETS = (
    string.ascii_lowercase,
    "абвгдежзиклмнопрстуфхцчшщыэюя",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "가나다라마바사아자차카타파하",
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "甲乙丙丁戊己庚辛壬癸",
    "*†‡§",
)
LETTERS = {letters[0]: letters for alphabet in ALPHABETS for letters in (alphabet, alphabet.upper())}
ENDLESS = ("a", "а", "*")  # noqa: RUF001 - programs disagree on what follows the others' last letter
CHINESE = ("", *"一二三四五六七八九")
LARGEST = 3999  # past it, letters and Roman numerals only grow longer
DEEPEST = 9  # no program has more levels


def spelled(number: int, first: str, carries: bool = False) -> str:
    """In the series that begins with `first`, such as "a" or "I". An unknown series gets digits.

    After z, letters go on with aa, bb, or with aa, ab if the series carries.
    """
    if not first:
        return ""
    if not 0 < number <= LARGEST:
        return str(number)
    if first in ("i", "I"):
        return _roman(number).upper() if first == "I" else _roman(number)
    if first in LETTERS and (number <= len(LETTERS[first]) or first.lower() in ENDLESS):
        return _letters(number, LETTERS[first], carries)
    if first == "①" and number <= 20:
        return chr(ord(first) + number - 1)
    if first == "一" and number < 100:
        tens, units = divmod(number, 10)
        return (CHINESE[tens] if tens > 1 else "") + ("十" if tens else "") + CHINESE[units]
    return str(number).zfill(len(first) if first.isdigit() else 1)


def _letters(number: int, alphabet: str, carries: bool) -> str:
    rounds, position = divmod(number - 1, len(alphabet))
    if rounds and carries:
        return _letters(rounds, alphabet, carries) + alphabet[position]
    return alphabet[position] * (rounds + 1)


def _roman(number: int) -> str:
    text = ""
    for letters, worth in ROMAN.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text


def bullet(sign: str, font: str) -> str:
    """A checklist's boxes and ticks are its bullets."""
    sign = symbols.translate(sign, font)
    return f"- {sign}" if sign in set("☐☑☒✓✔✗✘🗴🗶") else "-"


def label(text: str, depth: int) -> str:
    return f"{'  ' * min(depth, DEEPEST)}{text.strip()} " if text.strip() else ""
