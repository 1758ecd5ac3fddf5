"""Decides whether a hyphen at the end of a line belongs to its word, by how the document spells elsewhere."""

import re

BROKEN = "\ufdd0"  # stands for such a hyphen until then. Unicode keeps it for a program's own use.
BROKEN_WORD = re.compile(rf"(?<!\S)\S*{BROKEN}\S*")
PLAIN_WORD = re.compile(rf"[(“‘\"]?([^\W\d_]+){BROKEN}([^\W\d_]+)(?:['’]s)?[)”’\".,:;?!]*")
PUNCTUATION = "()“”‘’\"'.,:;?!"


def mended(texts: list[str]) -> list[str]:
    """A code, a number and an address always keep their hyphens."""
    whole = " ".join(texts)
    if BROKEN not in whole:
        return texts
    words = set(whole.lower().split())
    known = {word.strip(PUNCTUATION) for word in words}
    halves = [found.groups() for word in words if BROKEN in word and (found := PLAIN_WORD.fullmatch(word))]
    breaks_words = any(start + end in known for start, end in halves)

    def mend(broken: re.Match[str]) -> str:
        found = PLAIN_WORD.fullmatch(broken[0])
        if not found or not found[1][1:].islower():
            return broken[0].replace(BROKEN, "-")
        start, end = found[1].lower(), found[2].lower()
        is_compound = f"{start}-{end}" in known or (start in known and end in known)
        is_one_word = start + end in known or (breaks_words and not is_compound)
        return broken[0].replace(BROKEN, "" if is_one_word else "-")

    return [BROKEN_WORD.sub(mend, text) if BROKEN in text else text for text in texts]
