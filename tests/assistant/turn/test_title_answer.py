import pytest

from assistant.turn.title_answer import title_in
from conversations.titles import shorten

WHOLE = [
    "Async in F#",
    ".env file syntax",
    "#include order",
    "*args and **kwargs",
    "__init__",
    "SELECT *",
    '"Emma" or "Persuasion"',
    'A monitor of 27"',
    "'90s music",
    "Visas for the U.S.",
    "Waiting...",
    "Car title: how to transfer",
    "OK Computer review",
    "1. FC Köln tickets",
    "[Errno 2] in Python",
]


@pytest.mark.parametrize("title", WHOLE)
def test_marks_that_belong_to_a_title_stay(title):
    assert title_in(title) == title
    assert title_in(f"Title: “{title}”") == title
    assert shorten(title) == title


@pytest.mark.parametrize(
    "answer",
    [
        'Title: "Blue sky".\n\nI chose it because',
        "\n**Title:** Blue  sky",
        "**Title: Blue sky**",
        "## Blue sky",
        '**"Blue sky."**',
        "Certainly! Here's a short title:\n\n*Blue sky*",
        'Okay, here is a title for it: "Blue sky"',
        "Sure!\nBlue sky",
        "Gern, hier ist ein Vorschlag:\n„Blue sky“",
        "Here are some titles:\n1. Blue sky\n2. Light",
        "标题\uff1a《Blue sky》",
        '{"title": "Blue sky"}',
        '```json\n{\n  "title": "Blue sky"\n}\n```',
        "```\nBlue sky\n```",
        "<thought>\nShort.\n</thought>\nBlue sky",
        "Blue sky\n" + "It fits. " * 30,
    ],
)
def test_what_a_model_puts_around_a_title_goes(answer):
    assert title_in(answer) == "Blue sky"


@pytest.mark.parametrize(
    "answer",
    [
        " ",
        "The sky is blue because " * 4,
        "Of course! Here is a title:",
        "I'm sorry, I can't help with that.",
        "<think>\nThe user wants",
        '{"title": "Blue',
        '{"title": 7}',
        '["Blue sky"]',
        f"<think>{'Hm. ' * 56}</think>\nBlue s",
    ],
)
def test_an_answer_without_a_whole_title_gives_none(answer):
    assert title_in(answer) == ""


def test_a_title_can_be_stored():
    assert title_in("Sky\x00") == title_in('{"title": "Sky\\u0000"}') == "Sky\ufffd"
