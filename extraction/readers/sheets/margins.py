"""The header and footer of a printed sheet, which may say "Draft" or "In thousands"."""

import re

CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
MEANINGS = {"&&": "&", "&L": "\0", "&C": "\0", "&R": "\0", "&P": "\1", "&N": "\1"}


def text(codes: str) -> str:
    parts = CODE.sub(lambda code: MEANINGS.get(code[0], ""), codes).split("\0")
    return " ".join(part.replace("\1", "#") for part in parts if not _is_page_number(part))


def _is_page_number(part: str) -> bool:
    """Such as "Page 1 of 2", which many programs put on every sheet."""
    return "\1" in part and len(re.findall(r"\w+", part)) <= part.count("\1")
