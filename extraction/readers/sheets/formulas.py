"""What a formula says besides its result."""

import re

from extraction import notation

HYPERLINK = re.compile(r'[\w:]*=?\s*HYPERLINK\(\s*"((?:[^"]|"")*)"\s*[,;)]', re.IGNORECASE)


def linked(text: str, formula: str) -> str:
    match = HYPERLINK.match(formula)
    return notation.link(text, match[1].replace('""', '"')) if match else text
