"""What a model writes before it goes on with an answer, and that is no part of the answer."""

import re

from assistant.turn.overlap import Undecided
from assistant.turn.seam import FENCE, STOP, Ending, anchor_of

# A preamble begins with one of the first, has one of the second, and has no word but these three kinds.
OPENERS = (
    "sure certainly okay ok of absolutely sorry apologies my here i let continuing continued resuming picking"
)
ABOUT_GOING_ON = "continuing continuation continued continue resuming rest off interruption"
FILLERS = (
    "course s is ll will m am me apologize for about that the it we from where left was got cut up pick "
    "with answer response text code list table story previous last there now"
)
PREAMBLE_WORDS = f"{OPENERS} {ABOUT_GOING_ON} {FILLERS}".split()
PREAMBLE_END = re.compile(r"(?:[:.!…]+[)\]*_]*|[)\]][*_]*)(?:\s+|$)|\n\s*")
LONGEST_PREAMBLE = 200
SHORTEST_ANCHOR = 12  # fewer characters could be the same by chance
OPENING = 24  # characters by which a new start of the whole answer is known
REMARK_END = re.compile(rf"{STOP.pattern}\W*\Z")
ASSENT = re.compile(r"(?:Sure|Certainly|Okay|Of course|Sorry)[,.!] *")
REMARK = re.compile(
    r"Sure|Certainly|Okay|Of course|Sorry|I'm sorry|I apologi[sz]e|Apologies|Here(?:.s| is| are)"
)
ELLIPSIS = re.compile(r"\s*(?:\.{3,}|…+) ?")
TABLE_HEAD = re.compile(r"\s*(\|.*)\n[-|: ]+\n")


def without_preamble(text: str, *, may_grow: bool) -> str:
    """Such as "Sure, continuing:". Its words are from a short list, so it cannot say anything else."""
    words: list[re.Match[str]] = []
    end = len(text)
    for word in re.finditer(r"[^\W_]+|`", text[:LONGEST_PREAMBLE]):
        allowed = PREAMBLE_WORDS if words else OPENERS.split()
        is_growing = may_grow and word.end() == len(text)
        if is_growing and any(each.startswith(word[0].lower()) for each in allowed):
            raise Undecided
        if word[0].lower() not in allowed or not (words or word[0][0].isupper() or word.start()):
            end = word.start()
            break
        words.append(word)
    else:
        if may_grow and len(text) < LONGEST_PREAMBLE:
            raise Undecided
    about = next((word for word in reversed(words) if word[0].lower() in ABOUT_GOING_ON.split()), None)
    stop = about and PREAMBLE_END.search(text[: end + 1], about.end())
    return text[stop.end() :] if stop else text


def from_the_anchor(ending: Ending, text: str, *, may_grow: bool) -> str:
    """Leaves out a remark in any language, if the words that were asked for or the whole answer follow it.

    A remark is one line, and begins and ends as a sentence does.
    """
    anchors = [anchor_of(ending.said), ending.said.lstrip()[:OPENING]]
    anchors = [anchor for anchor in anchors if len(anchor) >= SHORTEST_ANCHOR]
    first = text.lstrip("¡¿([*_")[:1]
    if ending.fence or not anchors or (first and (first.islower() or not first.isalpha())):
        return text
    remark = re.match(r".*\s*[>\"“«「*.… ]*", text[:LONGEST_PREAMBLE])
    for start in range(remark.end() + 1 if remark else 0):
        for anchor in anchors:
            if text.startswith(anchor, start) and REMARK_END.search(text, 0, start):
                return text[start:]
            if may_grow and anchor.startswith(text[start:]):
                raise Undecided
    return text


def without_assent(text: str) -> str:
    return text[assent.end() :] if (assent := ASSENT.match(text)) else text


def without_introduction(ending: Ending, text: str, *, may_grow: bool) -> str:
    """Leaves out a first line such as "Here is the function:". Inside code, a fence must follow it."""
    if not (ending.fence or REMARK.match(text)):
        return text
    line, line_break, rest = text.partition("\n")
    introduces = line.rstrip().endswith((":", "\N{FULLWIDTH COLON}"))
    if len(line) > LONGEST_PREAMBLE or (line_break and not introduces):
        return text
    rest = rest.lstrip("\n")
    if may_grow and "\n" not in rest and (not rest or rest[0] in "`~"):
        raise Undecided
    if ending.fence:
        fence = FENCE.match(rest)
        return rest if fence and fence["label"].strip() else text
    return rest if rest else text


def without_echo(text: str, instruction: str, *, may_grow: bool) -> str:
    """A small model may take the instruction for the words to repeat."""
    if may_grow and instruction.startswith(text):
        raise Undecided
    return text.removeprefix(instruction)


def without_ellipsis(text: str) -> str:
    return text[ellipsis.end() :] if (ellipsis := ELLIPSIS.match(text)) else text


def without_reopening(ending: Ending, text: str, *, may_grow: bool) -> str:
    """Leaves out the fence or the table's head, if the answer is still inside that block."""
    start = text.lstrip()
    if ending.fence and start[:1] == ending.fence["marks"][0]:
        line, _, code = start.partition("\n")
        if may_grow and not code:
            raise Undecided
        fence = FENCE.match(line) if len(line.split()) == 1 else None
        # A bare fence closes the block, unless code follows at once and the block too has no label.
        is_like_the_first = not ending.fence["label"].strip() and code[:1].strip("\n")
        return code if fence and (fence["label"].strip() or is_like_the_first) else text
    table = ending.said.rpartition("\n\n")[2]
    if not ending.fence and start[:1] == "|" and "|" in table:
        if may_grow and start.count("\n") < 2 and _cells(start.partition("\n")[0]) in _cells(table):
            raise Undecided
        head = TABLE_HEAD.match(start)
        return start[head.end() :] if head and _cells(head[1]) in _cells(table) else text
    return text


def _cells(row: str) -> str:
    return "".join(row.split())
