import random

import pytest

from conversations.models import MESSAGE_BYTES, Conversation
from conversations.search.keys import SEARCHED_CHARACTERS, search_key
from tests.conversations.search.writing import find_messages, found, search, write
from tests.harness.client import error_of

MARKED = [
    ("Die Straße zur École", "STRASSE ecole", ["Straße", "École"]),
    ("Un cafe\u0301 noir", "café", ["cafe\u0301"]),
    ("Łódź, İstanbul, Tromsø", "tromso istanbul lodz", ["Łódź", "İstanbul", "Tromsø"]),
    ("Tiếng Việt", "viet", ["Việt"]),
    ("ΟΔΌΣ", "οδος", ["ΟΔΌΣ"]),
    ("كَتَبَ الولد", "كتب", ["كَتَبَ"]),
    ("मुझे किताब चाहिए", "किताब", ["किताब"]),
    ("A quince, not a sequin", "quin", ["quin"]),
    ("明日は東京都に行きます", "東京都", ["東京都"]),
    ("我有一只猫", "猫", ["猫"]),
    ("我用Python写代码", "python写", ["Python写"]),
    ("ﾃﾞｰﾀとＡＢＣ", "データ abc", ["ﾃﾞｰﾀ", "ＡＢＣ"]),
    ("ฉันชอบกินข้าวผัด", "ข้าว", ["ข้าว"]),
    ("서울에서 만나요", "서울", ["서울"]),
    ("🎉 Done👍🏽!", "👍", ["👍"]),
    ("C or C++?", "c++", ["C++"]),
    ("Don’t call snake_case()", "don't case", ["Don’t", "case"]),
    ("A fox, a red fox", '"red fox"', ["red fox"]),
    ("This AND NOT that", "NOT (that*) AND", ["AND", "NOT", "that"]),
    ("hy\u00adphen", "hyphen", ["hy\u00adphen"]),
    ("x" * 3000, "x" * 900, ["x" * 64]),
]
MISSED = [
    ("A sequin", "quin"),
    ("Red", "red fox"),
    ("A fox is red", '"red fox"'),
    ("京都と東京", "東京都"),
    ("कुतुब", "किताब"),
    ("Plain C", "c++"),
    ("What?!", "?!"),
    ("one three seven eleven thirteen", "two three seven eleven thirteen"),
]


@pytest.mark.parametrize(("text", "query", "marked"), MARKED, ids=range(len(MARKED)))
def test_a_match_is_found_and_marked(ada, owner, conversation, text, query, marked):
    write(ada, conversation, text)

    [hit] = search(owner, query)

    assert [hit["snippet"][start:end] for start, end in hit["matches"]] == marked


@pytest.mark.parametrize(("text", "query"), MISSED)
def test_a_near_miss_is_not_found(ada, conversation, text, query):
    write(ada, conversation, text)

    assert found(query) == []


def test_any_text_is_a_query_and_finds_itself(ada, owner, conversation):
    chance = random.Random(7)
    pieces = [*"\"'\\*^:&|!(){}<>-+%_,.$#@~= \n\0\u0301\u200dé東ก😀ﷺ㌀", " OR ", "NEAR(", ":*", "%s", "word"]
    queries = [f"a {''.join(chance.choices(pieces, k=chance.randrange(12)))}" for _ in range(60)]
    queries += ["ﷺ" * 1000, "㌀" * 1000, " ".join(chr(0x4E00 + number) for number in range(500))]

    for query in queries:
        message = write(ada, conversation, query.replace("\0", "\ufffd"))
        assert search(owner, query)[0]["message"] == str(message.pk), query
    for nothing in ("", '"', '""', "*", "\\", "...", "\u0301"):
        assert search(owner, nothing) == []
    assert error_of(owner.request("GET", f"/api/search/?q={'x' * 1001}")) == (400, "bad_request")


@pytest.mark.parametrize("size", [149_000, MESSAGE_BYTES])
def test_the_last_word_of_a_long_message_of_distinct_words_is_found(ada, owner, conversation, size):
    words = " ".join(f"{number:x}" for number in range(size))[: size - 20]
    write(ada, conversation, f"{words} the quince")

    [hit] = search(owner, "quince")

    assert hit["snippet"].startswith("…")
    assert [hit["snippet"][start:end] for start, end in hit["matches"]] == ["quince"]
    assert search(owner, "medlar") == []


def test_a_snippet_is_one_line_around_the_first_match(ada, conversation):
    write(ada, conversation, "Größe + " * 400 + "a\n\nquince " + "after " * 100)

    [hit] = find_messages(Conversation.objects.all(), "quince", characters=40)

    assert hit.snippet.text == "…+ Größe + Größe + a quince after after…"


def test_a_huge_reply_is_searched_only_up_to_the_limit():
    assert search_key("first" + " " * (SEARCHED_CHARACTERS - 9) + "last beyond") == " first last"
