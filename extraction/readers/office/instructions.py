"""The instructions of Word's fields, which DOCX and RTF write alike: HYPERLINK "https://example.org"."""

import re

from extraction import notation, symbols

SYMBOL = re.compile(r'SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s+"([^"]*)")?', re.IGNORECASE)
BUTTON = re.compile(r"MACROBUTTON\s+\S+\s+(.*)", re.IGNORECASE)


def address(instruction: str) -> str:
    words = re.findall(r'"[^"]*"|\S+', instruction)
    if not words or words[0].upper() != "HYPERLINK":
        return ""
    arguments: dict[str, str] = {}
    switch = ""
    for word in words[1:]:
        if word in (r"\l", r"\o", r"\t"):
            switch = word
        elif not re.fullmatch(r"\\.", word):
            arguments.setdefault(switch, word.strip('"').replace("\\\\", "\\"))
            switch = ""
    return with_anchor(arguments.get("", ""), arguments.get(r"\l", ""))


def with_anchor(address: str, anchor: str) -> str:
    """A link within the document has no address."""
    return f"{address}#{anchor}" if address and anchor else address


def result(instruction: str) -> str:
    """What Word draws from the instruction itself, and so need not store."""
    instruction = instruction.strip()
    if sign := SYMBOL.match(instruction):
        return symbols.translate(chr(int(sign[1])), sign[2] or "")
    if button := BUTTON.match(instruction):
        return button[1]
    return notation.remark("Equation field", instruction[3:]) if instruction.upper().startswith("EQ ") else ""
