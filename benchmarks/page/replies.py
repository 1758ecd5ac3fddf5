"""Replies of 50 KB: one of mixed blocks, and four that are a single block, open to the very end."""

import itertools

REPLY_BYTES = 50_000

SENTENCE = "Step {n} keeps the **cursor** in `log[{n}]`, as [the notes](https://example.org/{n}) *explain*. "
ITEM = "- Item {n} has **bold** words and `code`\n"
TABLE_HEAD = "| Number | Name | State | Note |\n|--:|---|---|---|\n"
ROW = "| {n} | `worker-{n}` | **ready** | holds a lease |\n"
CODE = (
    'def step_{n}(log: list[str]) -> str:\n    # The frame at the cursor.\n    return log[{n}] or "none"\n\n'
)
MATHS = "With $x_{n} = 2^n$:\n\n$$\n\\sum_k \\frac a b = \\sqrt x\n$$\n"
LISTING = f"```python\n{CODE * 2}```\n"
SECTION = f"## Part {{n}}\n\n{SENTENCE * 3}\n\n{ITEM * 4}\n{TABLE_HEAD}{ROW * 3}\n{LISTING}\n{MATHS}\n"


def repeated(template: str) -> str:
    texts = itertools.accumulate(template.format(n=number) for number in itertools.count())
    return next(text for text in texts if len(text) >= REPLY_BYTES)


REPLIES = {
    "mixed": repeated(SECTION),
    "list": repeated(ITEM),
    "table": TABLE_HEAD + repeated(ROW),
    "code": f"```python\n{repeated(CODE)}```",
    "paragraph": repeated(SENTENCE),
}
