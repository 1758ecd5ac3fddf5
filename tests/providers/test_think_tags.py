import pytest

from providers.events import ReasoningDelta as Reasoning
from providers.events import TextDelta as Text
from providers.think_tags import ThinkTags
from tests.providers.splitting import joined, splits

ANSWERS = {
    "no tags": ("Just text", [Text("Just text")]),
    "a thought": ("<think>Hmm</think>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "thinking": ("<thinking>Hmm</thinking>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "thought": ("<thought>Hmm</thought>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "another tag's end in a thought": ("<thinking>a</think>b</thinking>", [Reasoning("a</think>b")]),
    "a longer tag": ("<thinker>", [Text("<thinker>")]),
    "space before it": ("\n <think>Hmm</think>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "too much space before it": (" " * 21 + "<think>Hmm", [Text(" " * 21 + "<think>Hmm")]),
    "an empty thought": ("<think></think>Yes", [Text("Yes")]),
    "an unfinished thought": ("<think>Hmm</thi", [Reasoning("Hmm</thi")]),
    "brackets in a thought": ("<think>a<b </th <</think>Yes", [Reasoning("a<b </th <"), Text("Yes")]),
    "tags in the answer": ("Use <think>x</think>", [Text("Use <think>x</think>")]),
    "a second pair": ("<think>a</think><think>b</think>", [Reasoning("a"), Text("<think>b</think>")]),
    "another tag": ("<thing>", [Text("<thing>")]),
    "half a tag": ("<thi", [Text("<thi")]),
}
ALREADY_OPEN = {
    "only the closing tag": ("Hmm</think>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "both tags after all": ("<think>Hmm</think>Yes", [Reasoning("Hmm"), Text("Yes")]),
    "no thought": ("</think>Yes", [Text("Yes")]),
    "never closed": ("Hmm", [Reasoning("Hmm")]),
    "half a tag": ("<thi", [Reasoning("<thi")]),
}


@pytest.mark.parametrize(
    ("answer", "expected", "already_open"),
    [(*case, False) for case in ANSWERS.values()] + [(*case, True) for case in ALREADY_OPEN.values()],
    ids=[*ANSWERS, *(f"already open, {name}" for name in ALREADY_OPEN)],
)
def test_reasoning_is_told_from_text_wherever_the_answer_is_split(answer, expected, already_open):
    for pieces in splits(answer):
        tags = ThinkTags(already_open=already_open)
        events = [event for piece in pieces for event in tags.feed(piece)] + list(tags.close())

        assert joined(events) == expected, pieces
        assert all(event.text for event in events)


@pytest.mark.parametrize(("start", "shown"), [("Y", Text("Y")), ("<think>H", Reasoning("H"))])
def test_what_cannot_be_a_tag_is_not_held_back(start, shown):
    assert list(ThinkTags().feed(start)) == [shown]
