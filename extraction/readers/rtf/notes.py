"""Numbers footnotes and endnotes as Word does, since the file stores no numbers."""

import re
from collections import Counter

from extraction import notation
from extraction.readers.common import numerals
from extraction.readers.common.flow import Flow
from extraction.readers.rtf.groups import Group, Word

# With an "s" it is a section's, and with an "a" it is for endnotes.
SETTING = re.compile(r"s?(a?)ftn(start|restart|rstcont|n(?:ar|[ar][lu]c|chi))")
FIRST_NUMERALS = {"nar": "1", "nalc": "a", "nauc": "A", "nrlc": "i", "nruc": "I", "nchi": "*"}


class Notes:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._starts = {"footnote": 1, "endnote": 1}
        self._series = {"footnote": "1", "endnote": "i"}
        self._restarts: dict[str, bool] = {}

    def follow(self, word: Word) -> None:
        if word.name == "sect":
            for kind in filter(self._restarts.get, self._restarts):
                self._counts[kind] = 0
        elif "ftn" in word.name and (setting := SETTING.fullmatch(word.name)):
            kind = "endnote" if setting[1] else "footnote"
            if setting[2] == "start":
                self._starts[kind] = word.number or 1
            elif setting[2] in FIRST_NUMERALS:
                self._series[kind] = FIRST_NUMERALS[setting[2]]
            else:
                self._restarts[kind] = setting[2] == "restart"

    def mark(self, note: Group, text: str, flow: Flow) -> str:
        kind = "endnote" if "ftnalt" in note.words() else "footnote"
        if not _is_numbered(note):  # its author's own mark already stands in the text
            return notation.remark(kind.capitalize(), text)
        count = self._starts[kind] + self._counts[kind]
        self._counts[kind] += 1
        return flow.note(f"{kind} {numerals.spelled(count, self._series[kind])}", text)


def _is_numbered(note: Group) -> bool:
    return "chftn" in note.words() or any(map(_is_numbered, note.groups()))
