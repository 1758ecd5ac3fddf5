import re
import uuid

import pytest

from conversations.readable.markdown import LONGEST_CHARACTERS, render_markdown
from conversations.readable.messages import render_parts


def test_markdown_is_rendered_below_the_pages_own_headings():
    page = render_markdown("# Plan\n\n- **a**\n\n| b |\n|--:|\n| 1 |\n\n```py\nx < 1\n```")

    for piece in ("<h3>Plan</h3>", "<li><strong>a</strong></li>", '<td class="right">1</td>', "x &lt; 1"):
        assert piece in page


@pytest.mark.parametrize(
    "text",
    [
        "<script>a()</script> <img src=x onerror=a()>",
        "![<img>](https://example.org/a.png) ![b](data:image/png;base64,AAAA)",
        "[a](javascript:a()) [b](/admin/logout/) [c](//example.org) [d](file:///a) <javascript:a()>",
        '[a](https://example.org/"onclick="a())',
    ],
)
def test_a_models_text_loads_nothing_runs_nothing_and_links_only_to_the_web(text):
    page = render_markdown(text)

    allowed = r'</?p>|</a>|<a href="https://[^"]*" rel="noreferrer">'
    assert "<" not in re.sub(allowed, "", page)


@pytest.mark.parametrize("before", [">" * 500, "- " * 500, "a" * LONGEST_CHARACTERS], ids=len)
def test_nothing_is_lost_from_a_text_that_is_too_deep_or_too_long(before):
    assert "Quokka" in render_markdown(f"{before} Quokka")


def test_parts_are_shown_in_words_and_a_reference_as_a_placeholder():
    found = f"Found [[source:message:{uuid.uuid4()}:0-9]]"
    parts = [
        {"type": "step-start"},
        {"type": "tool-recall", "input": {"searchTerms": ["<b>"]}, "output": found},
        {"type": "source-url", "sourceId": "1", "url": "javascript:a()", "title": "A page"},
    ]

    page = render_parts(parts, "assistant")

    for piece in ("Used the tool “recall”", "Search terms", "&lt;b&gt;", "Found [Private]", "A page"):
        assert piece in page
    assert not re.search("[{}]|href|step", page)
