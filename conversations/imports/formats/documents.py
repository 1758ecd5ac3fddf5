"""Claude's artifacts and ChatGPT's canvases go into the reply's text, where a model reads them later."""

import re

BACKTICKS = re.compile("`{3,}")
LANGUAGE = re.compile(r"[\w+#-]{1,30}")


def document(title: str, content: str, language: str) -> str:
    body = content if language == "markdown" else _fenced(content, language)
    return f"**{title.strip()}**\n\n{body}" if title.strip() else body


def change(old: str, new: str) -> str:
    """As a diff, since the whole document after each small change could be far larger than the export."""
    lines = (sign + text.replace("\n", f"\n{sign}") for sign, text in (("-", old), ("+", new)) if text)
    return _fenced("\n".join(lines), "diff")


def _fenced(code: str, language: str) -> str:
    fence = "`" + max((run[0] for run in BACKTICKS.finditer(code)), key=len, default="``")
    return f"{fence}{language if LANGUAGE.fullmatch(language) else ''}\n{code}\n{fence}"
