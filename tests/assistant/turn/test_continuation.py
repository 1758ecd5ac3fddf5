import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.turn.continuation import INSTRUCTION, OverlapTrimmer, continuing
from assistant.turn.overlap import Overlap
from providers.prompt import PromptMessage, Request

HISTORY = (PromptMessage("user", "Why?"),)


def carry_on(said, pieces):
    trimmer = OverlapTrimmer(said)
    return said + "".join(map(trimmer.feed, pieces)) + trimmer.close()


CODE = "Here:\n\n```python\ndef f(n):\n    if n < 2:"
TABLE_HEAD = "| Name | Size |\n|---|---|\n"
TABLE = f"Sizes:\n\n{TABLE_HEAD}| Mars | 6779 |"
STORY = "The keeper woke at dawn. He climbed the long stairs and lit"
TURM = "Der Wärter erwachte und stieg die Treppe zum alten Leucht"

# What was said, what the model then writes, and what is added to the answer.
EXACT_REPEATS = [
    ("The quick brown", "quick brown fox", " fox"),
    ("The quick brown ", " brown fox", "fox"),
    ("The quick brown", "The quick brown fox", " fox"),
    ("The quick brown", "quick brown", ""),
    ("Hi", "Hi there", " there"),
    ("We go to", "to the shop", " the shop"),
    ("One.\n\n", "One.\n\nTwo.", "Two."),
    ("One.", "One.\n\nTwo.", "\n\nTwo."),
    ("the cat sat on the", " the mat", " mat"),
    ("the cat and the", "the cat and the dog", " dog"),
    (STORY, f"{STORY} the lamp.", " the lamp."),
    (STORY, "He climbed the long stairs and lit the lamp.", " the lamp."),
    (STORY, "woke at dawn. He climbed", ""),
]
INEXACT_REPEATS = [
    ("over the lazy", "...over the lazy dog.", " dog."),
    ("over the lazy", "… the lazy dog.", " dog."),
    ("over the lazy", "Over the lazy dog.", " dog."),
    ("over the lazy", '"over the lazy" dog.', " dog."),
    ("over the lazy", "**the lazy** dog.", " dog."),
    ("He said \"it's late", "“It’s late,” and left.", ",” and left."),
    ("red, green, and blue,", "green and blue, or grey", " or grey"),
    ("It was over.", "It was over! Then we left.", " Then we left."),
    (STORY, "He climbed the steep stairs and lit the lamp.", " the lamp."),
    (STORY, "He climbed the stairs and lit the lamp.", " the lamp."),
    (STORY, "He slowly climbed the long stairs and lit the lamp.", " the lamp."),
    ("It is a big", "It is a large house.", " large house."),
    (STORY, "The keeper woke at dawn. Gulls were crying.", "\n\nGulls were crying."),
]
NO_REPEATS = [
    ("w57 w58", "w59 w60", " w59 w60"),
    ("The quick brown", "fox jumps", " fox jumps"),
    ("The quick brown", " fox jumps", " fox jumps"),
    ("The quick brown ", "fox", "fox"),
    ("The quick brown ", " fox", "fox"),
    ("The quick brown", "...fox", " fox"),
    ("That is all", ". Or not.", ". Or not."),
    ("That is all.", "Or not.", " Or not."),
    ("Red,", "green", " green"),
    ("It is **bold**", "and more", " and more"),
    ("It is **", "bold**", "bold**"),
    ("It costs", "$5 (or so)", " $5 (or so)"),
    ("It is about", "300 metres", " 300 metres"),
    ("Привет, мой", "друг", " друг"),
    ("", " anything ", " anything "),
]
CUTS_INSIDE_A_WORD = [
    ("The quick bro", "brown fox", "wn fox"),
    ("The quick bro", "quick brown fox", "wn fox"),
    ("The quick bro", "wn fox", "wn fox"),
    ("It is scatter", "ing light", "ing light"),
    ("A lighthouse is a light", "house.", "house."),
    ("It isn", "'t so", "'t so"),
    ("A well-", "known fact", "known fact"),
    ("Built in 18", "89.", "89."),
    ("Built in 18", "1889.", "89."),
    ("Pi is 3.", "14 or so", "14 or so"),
    ("It costs 1,", "costs 1,500 euros", "500 euros"),
    ("56 57 58", "59 60", " 59 60"),
    ("See example.", "com for more", "com for more"),
    ("See https://example.org/ti", "metable", "metable"),
]
PREAMBLES = [
    ("The quick brown", "Sure, continuing: fox", " fox"),
    ("The quick brown", "Sure! Here's the rest of the answer:\n\nquick brown fox", " fox"),
    ("The quick brown", "Sorry about that. Continuing from where I left off:\n\n...brown fox", " fox"),
    ("The quick brown", "(continued) fox", " fox"),
    ("The quick brown", "Certainly! The quick brown fox", " fox"),
    (STORY, f"I'm sorry, I will tell it all once more:\n\n{STORY} it.", " it."),
    ("The quick brown", f"{INSTRUCTION} fox", " fox"),
    (CODE, "Voici la suite :\n\n```python\ndef f(n):\n    if n < 2:\n        pass", "\n        pass"),
    (CODE, "Or this:\n\n```python\npass\n", "\n```\n\nOr this:\n\n```python\npass\n"),
    (CODE, "```python\ndef f(n):\n    return n", "\n```\n\n```python\ndef f(n):\n    return n"),
    (STORY, "Here is the rest of the tale:\n\nand lit the lamp.", " the lamp."),
    (CODE, "Continuing the code:\n\n```python\n        return 1", "\n        return 1"),
]
PREAMBLES_IN_OTHER_LANGUAGES = [
    (
        TURM,
        "Gern! Hier geht es weiter:\n\nstieg die Treppe zum alten Leuchtturm hinauf.",
        "turm hinauf.",
    ),
    (TURM, f"Entschuldigung. {TURM}turm hinauf.", "turm hinauf."),
    (TURM, "¡Claro! Sigo: stieg die Treppe zum alten Leuchtturm.", "turm."),
    ("Он поднялся по лестнице на старый ма", "Конечно.\nподнялся по лестнице на старый маяк.", "як."),
    ("北京是中国的首都，有三千多年的历", "好的，我继续：\n北京是中国的首都，有三千多年的历史。", "史。"),
    (STORY, "No problem, carrying on now.\n\nclimbed the long stairs and lit the lamp.", " the lamp."),
    (f"{TURM}turm.", "Oben sah er:\n\nnichts.", " Oben sah er:\n\nnichts."),
    (
        "Mon: run 5 km and then drink some water.",
        "Tue: go 2 km and then drink some water.",
        " Tue: go 2 km and then drink some water.",
    ),
]
BLOCKS = [
    (CODE, "```python\n    if n < 2:\n        return 1\n```", "\n        return 1\n```"),
    (CODE, "```python\ndef f(n):\n    if n < 2:\n        return 1", "\n        return 1"),
    (f"{CODE}\n", "```python\n        return 1", "        return 1"),
    (f"{CODE}\n    ", "        return 1", "    return 1"),
    (CODE, "Here:\n\n```python\ndef g():\n    pass", "\n```\n\n```python\ndef g():\n    pass"),
    ("```\nls\n", "```\npwd\n```", "pwd\n```"),
    ("```sh\nls", "```\n\nDone.", "\n```\n\nDone."),
    ("```sh\nls\n", "```\nDone.", "```\nDone."),
    ("```sh\nls\n```", "```sh\npwd\n```", "\n\n```sh\npwd\n```"),
    ("```sh\nls\n```", "Done.", "\nDone."),
    ("Here:\n\n```py", "```python\npass", "thon\npass"),
    ("Here:\n\n``", "```python\npass", "`python\npass"),
    ("```js\nconsole.", "log(1)", "log(1)"),
    ("def f():\n", "    return 1", "    return 1"),
    ("1. Boil water.\n2. Add the", "2. Add the tea.", " tea."),
    ("1. Boil water.\n2.", "2. Add the tea.", " Add the tea."),
    ("1. Boil water.", "2. Add the tea.", "\n2. Add the tea."),
    ("- Milk\n- ", "- Eggs", "Eggs"),
    ("- Milk\n-", "- Milk\n- Eggs", " Eggs"),
    ("- Milk", "- Eggs", "\n- Eggs"),
    ("That is all.", "## Next", "\n## Next"),
    (TABLE, f"{TABLE_HEAD}| Venus | 12104 |", "\n| Venus | 12104 |"),
    (TABLE, f"{TABLE_HEAD}| Mars | 6779 |\n| Venus | 12104 |", "\n| Venus | 12104 |"),
    (f"{TABLE}\n| Ve", f"{TABLE_HEAD}| Venus | 12104 |", "nus | 12104 |"),
]
SCRIPTS_WITHOUT_SPACES = [
    ("今天天气很好", "天气很好，我们去公园", "，我们去公园"),
    ("今天天气很好，", "天气很好。我们去公园", "我们去公园"),
    ("今天天气", "很好", "很好"),
    ("谢", "你", "你"),
    ("我们去看", "看电影", "看电影"),
    ("これはPython", "です。", "です。"),
    ("วันนี้อากาศ", "อากาศดีมาก", "ดีมาก"),
]
ONLY_LIKE_A_REPEAT = [
    ("I bought a", " apple", " apple"),
    ("This is the", "theory of it", " theory of it"),
    ("They began to bathe", " the dog", " the dog"),
    ("the cat sat on ", "the cat's mat", "the cat's mat"),
    ("We went to Paris.", "Paris is large.", " Paris is large."),
    ("## Setup\n\n", "Setup is quick.", "Setup is quick."),
    ("Then the first file is saved.", "Then the second file is saved.", " Then the second file is saved."),
    ("Step 1 is to wait for it", "Step 2 is to wait for it", " Step 2 is to wait for it"),
    ("- Buy some red apples", "- Buy some green apples", "\n- Buy some green apples"),
    ("| A | B |\n|-|-|\n| red | yes |", "| blue | yes |", "\n| blue | yes |"),
    ("```c\nx += 1;\n", "x -= 1;\n", "x -= 1;\n"),
    ("```c\n    }\n", "}\n", "}\n"),
    ("```c\nif (x)\n", "  continue;\n", "  continue;\n"),
    ("```python\nif x:\n", "    continue\nf()", "    continue\nf()"),
    ("Turn left. ", "Here the road continued north.", "Here the road continued north."),
    ("She asked. ", "Sure, he said.", "Sure, he said."),
    ("A note. ", "Sorry, but we need:\n- milk", "Sorry, but we need:\n- milk"),
    ("We walked and", "continued.", " continued."),
]


@pytest.mark.parametrize(
    ("said", "new", "added"),
    [
        *EXACT_REPEATS,
        *INEXACT_REPEATS,
        *NO_REPEATS,
        *CUTS_INSIDE_A_WORD,
        *PREAMBLES,
        *PREAMBLES_IN_OTHER_LANGUAGES,
        *BLOCKS,
        *SCRIPTS_WITHOUT_SPACES,
        *ONLY_LIKE_A_REPEAT,
    ],
)
def test_new_text_is_fitted_to_what_was_said_however_it_arrives(said, new, added):
    assert carry_on(said, [new]) == said + added
    assert carry_on(said, list(new)) == said + added


DOCUMENT = f"""{STORY} the lamp, as he had since 1889. It's "old", but **sound**.

1. Trim the wick.
2. Fill the tank (12.5 l).

{TABLE}
| Venus | 12104 |

{CODE}
        return [f(n - 1)]
```

今天天气很好，我们去公园。"""


@pytest.mark.parametrize("repeated", [4, 7, 1000])
def test_a_document_comes_out_whole_wherever_it_is_cut(repeated):
    for cut in range(1, len(DOCUMENT)):
        said = DOCUMENT[:cut]
        new = "".join(re.findall(r"\S+\s*", said)[-repeated:]) + DOCUMENT[cut:]

        assert carry_on(said, re.findall(r"(?s).{1,5}", new)) == DOCUMENT, said


MARKS = st.lists(st.sampled_from([*'ab1 \n.,|-*`"好', "```", "Sure", "continuing:", "the "]), max_size=25)


@settings(derandomize=True, database=None, deadline=None)
@given(MARKS, MARKS)
def test_nothing_is_dropped_from_the_first_new_sentence_on(said, start):
    whole = carry_on("".join(said), [*start, " Zebras graze on wide plains."])

    assert whole.startswith("".join(said))
    assert whole.endswith("Zebras graze on wide plains.")


def test_a_long_restart_is_read_a_bounded_number_of_times(monkeypatch):
    read, trim = [], Overlap.trim
    monkeypatch.setattr(
        Overlap, "trim", lambda self, text, **how: read.append(len(text)) or trim(self, text, **how)
    )
    words = [f"word{number} " for number in range(3000)]

    assert carry_on("".join(words), [*words, "end"]) == "".join(words) + "end"
    assert sum(read) < 25 * len("".join(words))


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


def test_a_model_that_does_as_it_is_asked_splits_no_word_and_its_remark_is_left_out():
    for cut in range(len(STORY), len(DOCUMENT)):
        said = DOCUMENT[:cut]
        anchor = continuing(HISTORY, said, by_prefill=False).messages[-1].text.removeprefix(INSTRUCTION)
        new = DOCUMENT[said.rindex(anchor) :]

        assert carry_on(said, re.findall(r"(?s).{1,5}", new)) == DOCUMENT, said
        if len(anchor) > 12 and said.count("```") != 1:
            assert carry_on(said, re.findall(r"(?s).{1,5}", f"Bien sûr :\n\n{new}")) == DOCUMENT, said


def test_a_word_that_may_have_been_cut_is_not_among_those_to_repeat():
    assert continuing(HISTORY, TURM, by_prefill=False).messages[-1].text.endswith("die Treppe zum alten")
