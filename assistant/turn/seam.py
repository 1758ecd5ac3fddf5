"""What belongs between an answer that was cut off and the text that goes on with it.

A model that is asked to go on writes a new message, so it leaves out the space or line break before it.
"""

import os
import re
from dataclasses import dataclass

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
TAKES_NO_SPACE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
STOP = re.compile(r"[.!?:。！？：؟।\n]")  # noqa: RUF001
FENCE = re.compile(
    r"^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?P<marks>`{3,}+|~{3,}+)(?P<label>[^`\n]*)$", re.MULTILINE
)
BULLET = re.compile(r"\s*[-*+] *")
BLOCK_START = re.compile(r" *(?:[-*+] |\d{1,3}[.)] |#{1,6} |```|~~~)")
# These begin no English word, or hardly any.
WORD_END = re.compile(
    r"[b-df-hj-np-tv-xz]{1,4}|e[drs]|ers|est|ings?|[aeiou]?l?ly|[ai]?[st]?ions?|ments?|ness|it(?:y|ies)|ies"
    r"|ous|ive|ful|i[sz]e[ds]?|ical|[ae]nce|[a-z]"
)
AFTER_A_DOT = re.compile(r"com|org|net|io|edu|gov|py|js|json|html|txt|md|csv|pdf|[a-z]")
LONGEST_WORD = 40
ANCHOR_WORDS, LONGEST_ANCHOR = 5, 60


@dataclass(frozen=True)
class Ending:
    """Where the answer stands."""

    said: str
    line: str
    fence: re.Match[str] | None

    @classmethod
    def of(cls, said: str) -> "Ending":
        return cls(said, said.rpartition("\n")[2], open_fence(said))

    @property
    def space(self) -> str:
        return self.said[len(self.said.rstrip()) :]

    def needs_more(self, new: str) -> bool:
        """Whether `new` is too short to tell "2. " from "2.5", say, or "ing" from "ingot"."""
        if re.fullmatch(r"\s*(?:\d{1,3}[.)]?|[-*+#`~.\"]{0,6})", new):
            return True
        return not self.space and bool(re.fullmatch(f"[A-Za-z0-9]{{1,{LONGEST_WORD}}}", new))

    def join(self, new: str) -> str:
        """Gives `new`, which repeats no word, as it has to be written here."""
        text = new.lstrip()
        space = new[: len(new) - len(text)]
        if BULLET.fullmatch(self.line) and text[:2] == f"{self.line.strip()} ":
            return text[2:] if self.space else text[1:]
        if self.line.strip() and "\n" not in space and self._begins_a_line(new):
            return "\n" + new
        if self.space or space or not text:
            return unsaid_space(self.space, space) + text
        return " " + new if self._needs_space(new) else new

    def paragraph_break(self) -> str:
        """Leaves the block in which the answer stands."""
        if not self.fence:
            return "\n" * max(2 - self.space.count("\n"), 0)
        line_break = "\n" if self.line else ""
        indent = " " * (self.fence.start("marks") - self.fence.start())
        return f"{line_break}{indent}{self.fence['marks']}\n\n"

    def _begins_a_line(self, new: str) -> bool:
        if self.fence:
            is_label = self.fence.end() == len(self.said)
            return is_label or new.startswith((self.fence["marks"], "  ", "\t"))
        if self.line.startswith("|"):
            return self.line.rstrip().endswith("|") and new.startswith("|")
        if FENCE.match(self.line):
            return True
        # In "it was in" and "12. Then", or in "5" and "- 3", no list begins.
        is_in_prose = self.line.rstrip()[-1].isalnum() and not BLOCK_START.match(self.line)
        return bool(BLOCK_START.match(new)) and not (is_in_prose and new.lstrip()[0] not in "#`~")

    def _needs_space(self, new: str) -> bool:
        *earlier, last = self.line[-4 * LONGEST_WORD :].split()
        before, after = last[-1], new[0]
        if TAKES_NO_SPACE.search(before + after) or "://" in last:
            return False
        is_code = self.fence or self.line.count("`") % 2
        if not after.isalnum():
            opens = re.match(r"[(\[“„«$€£]|(?:\*+|[`\"])\w", new)
            return bool(opens) and not is_code and (before.isalnum() or before in ".,;:!?")
        first = re.split(r"\W", new[:LONGEST_WORD])[0]
        if before.isdigit() and after.isdigit():  # one number, unless it is counting
            return bool(earlier) and earlier[-1].isdigit() and len(last) == len(first)
        if before.isalnum():
            return not self._is_one_word(re.split(r"\W", last)[-1], first)
        if is_code:
            return before in ",;"
        if re.search(r"\d[.,:]$", last) and after.isdigit():
            return False
        if before == ".":
            return not AFTER_A_DOT.fullmatch(first)
        return before in ",;:!?)]”»%…" or bool(re.search(r"[\w.,:!?](?:\*+|[`\"])$", last))

    def _is_one_word(self, start: str, end: str) -> bool:
        """Without a dictionary this is a guess. Models seldom begin inside a word, so the default is no."""
        if re.search(rf"\b{re.escape(start + end)}\b", self.said):
            return True
        return end != "a" and bool(WORD_END.fullmatch(end))


def anchor_of(said: str) -> str:
    """The words that a model is asked to repeat. The last may be cut, so it has to write that one anew."""
    end = said[-2 * LONGEST_ANCHOR :]
    whole = re.sub(rf"[^\s{UNSPACED}]+\Z", "", end) if end[-1:].isalnum() else end
    words = re.findall(r"\S+\s*", whole)[-ANCHOR_WORDS:]
    return "".join(words)[-LONGEST_ANCHOR:].strip() or end.strip()


def open_fence(text: str) -> re.Match[str] | None:
    """The line that opened the block of code in which the text ends."""
    opener = None
    for fence in FENCE.finditer(text):
        if not opener:
            opener = fence
        elif fence["marks"].startswith(opener["marks"]) and not fence["label"].strip():
            opener = None
    return opener


def unsaid_space(said: str, new: str) -> str:
    """White space at the seam that was already shown is not shown twice."""
    if "\n" in new:
        missing = new.count("\n") - said.count("\n")
        if missing > 0:
            return "\n" * missing + new.rpartition("\n")[2]
    indent, wanted = said.rpartition("\n")[2], new.rpartition("\n")[2]
    return wanted[common_length(indent, wanted) :]


def common_length(first: str, second: str) -> int:
    return len(os.path.commonprefix([first, second]))  # noqa: RUF071
