"""Which rules of a style sheet apply on a desktop's screen. The library passes over every @media rule."""

import re

SCREEN = {"width": 1280, "height": 800}
TRUE = {"", "all", "screen", "(orientation:landscape)", "(hover:hover)", "(prefers-color-scheme:light)"}
TOKEN = re.compile(
    r"""/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\\.|@media\b(?P<queries>[^{};@]*)\{|[{}]""",
    re.DOTALL | re.IGNORECASE,
)
BOUND = re.compile(r"\((min-|max-)?(?:device-)?(width|height)(:|[<>]=?)(\d*\.?\d+)(px|r?em)?\)")


def unwrapped(sheet: str) -> str:
    """Without the @media and the braces around the rules that apply."""
    are_dropped: list[bool] = []  # of the braces that are open

    def replace(token: re.Match[str]) -> str:
        if token[0] == "}":
            return "" if are_dropped and are_dropped.pop() else "}"
        if token[0] == "{" or token["queries"] is not None:
            are_dropped.append(token[0] != "{" and applies(token["queries"]))
            return "" if are_dropped[-1] else token[0]
        return token[0]

    return TOKEN.sub(replace, sheet)


def applies(queries: str) -> bool:
    return any(map(_holds, queries.lower().split(",")))


def _holds(query: str) -> bool:
    query = query.strip().removeprefix("only ")
    terms = re.split(r"\band\b", query.removeprefix("not "))
    return all(_is_true("".join(term.split())) for term in terms) != query.startswith("not ")


def _is_true(term: str) -> bool:
    if not (bound := BOUND.fullmatch(term)):
        return term in TRUE
    prefix, side, sign, length, unit = bound.groups("")
    pixels = float(length) * (16 if unit.endswith("em") else 1)
    return SCREEN[side] >= pixels if prefix == "min-" or ">" in sign else SCREEN[side] <= pixels
