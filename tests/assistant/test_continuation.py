import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.providers.prompt import PromptMessage, Request
from assistant.turn.continuation import OverlapTrimmer, continuing

HISTORY = (PromptMessage("user", "Why?"),)


def carry_on(said, pieces):
    trimmer = OverlapTrimmer(said)
    return said + "".join(map(trimmer.feed, pieces)) + trimmer.close()


@pytest.mark.parametrize(
    ("said", "new", "whole"),
    [
        ("The quick brown", " fox jumps", "The quick brown fox jumps"),
        ("The quick brown", "quick brown fox", "The quick brown fox"),
        ("The quick brown ", " brown fox", "The quick brown fox"),
        ("The quick brown ", "fox", "The quick brown fox"),
        ("The quick bro", "brown fox", "The quick brown fox"),
        ("The quick bro", "wn fox", "The quick brown fox"),
        ("The quick brown", "The quick brown fox", "The quick brown fox"),
        ("The quick brown", "quick brown", "The quick brown"),
        ("Hi", "Hi there", "Hi there"),
        ("One.\n\n", "One.\n\nTwo.", "One.\n\nTwo."),
        ("def f():\n", "    return 1", "def f():\n    return 1"),
        ("今天天气很好", "天气很好，我们去公园", "今天天气很好，我们去公园"),
        ("the cat sat on the", " the mat", "the cat sat on the mat"),
        ("over the lazy", "...over the lazy dog.", "over the lazy dog."),
        ("over the lazy", "… the lazy dog.", "over the lazy dog."),
        ("That is all", ". Or not.", "That is all. Or not."),
        # These only look like repeats.
        ("I bought a", " apple", "I bought a apple"),
        ("They began to bathe", " the dog", "They began to bathe the dog"),
        ("the cat sat on ", "the cat's mat", "the cat sat on the cat's mat"),
        ("", " anything ", " anything "),
    ],
)
@pytest.mark.parametrize("split", [lambda new: [new], list], ids=["whole", "by character"])
def test_a_repeat_at_the_seam_is_trimmed_and_nothing_else(said, new, whole, split):
    assert carry_on(said, split(new)) == whole


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(1, 40), st.integers(0, 40), st.integers(1, 9))
def test_the_text_is_whole_however_many_words_are_repeated(words_said, repeated, piece):
    words = [f"word{number} " for number in range(45)]
    new = "".join(words[max(words_said - repeated, 0) :])

    pieces = [new[start : start + piece] for start in range(0, len(new), piece)]

    assert carry_on("".join(words[:words_said]), pieces) == "".join(words)


def test_text_flows_as_soon_as_it_cannot_be_a_repeat():
    trimmer = OverlapTrimmer("The quick brown")

    assert [trimmer.feed(piece) for piece in ("quick", " brown", " fox", " quick")] == [
        "",
        "",
        " fox",
        " quick",
    ]


def test_a_model_continues_by_prefill_where_it_can_and_else_by_instruction():
    assert continuing(HISTORY, "Because", by_prefill=True) == Request(HISTORY, prefill="Because")
    assert continuing(HISTORY, " ", by_prefill=False) == Request(HISTORY)
    question, answer, instruction = continuing(HISTORY, "Because", by_prefill=False).messages
    assert (question, answer, instruction.role) == (*HISTORY, PromptMessage("assistant", "Because"), "user")
