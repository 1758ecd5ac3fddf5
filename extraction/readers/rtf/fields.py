"""Fields whose meaning is in their instruction, and not in their result."""

import re

from extraction import notation, symbols
from extraction.readers.rtf.groups import Group

LINK = re.compile(r'\s*HYPERLINK\s+(?:\\[hnm]\s+)*(?:"([^"]*)"|([^\s\\]+))(?:.*?\\l\s+"([^"]*)")?', re.I)
SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s+"([^"]*)")?', re.IGNORECASE)
AS_DEFAULT = 25  # a form field's result while nobody has changed it


def address(instruction: str) -> str:
    if not (link := LINK.match(instruction)):
        return ""
    return (link[1] or link[2] or "") + (f"#{link[3]}" if link[3] else "")


def shown(instruction: str, field: Group, choices: list[str]) -> str | None:
    """None if the field's result says it."""
    if symbol := SYMBOL.match(instruction):
        return symbols.translate(chr(int(symbol[1])), symbol[2] or "")
    kind, _, rest = instruction.strip().partition(" ")
    value = _value(field.find("formfield"))
    if kind == "FORMCHECKBOX":
        if value is None:
            return "[A tick box whose state was not saved]"
        return notation.TICKED if value else notation.UNTICKED
    if kind == "FORMDROPDOWN" and value is not None and 0 <= value < len(choices):
        return notation.remark("Chosen", choices[value])
    return notation.remark("Equation field", rest) if kind == "EQ" else None


def _value(form: Group) -> int | None:
    if not form:
        return None
    words = {name: number for group in (form, *form.groups()) for name, number in group.words().items()}
    result = words.get("ffres", AS_DEFAULT)
    return words.get("ffdefres", 0) if result == AS_DEFAULT else result
