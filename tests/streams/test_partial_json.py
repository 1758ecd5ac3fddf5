import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.fold.partial_json import MAX_DEPTH, NOTHING, parse_partial
from tests.fold.oracle import load_cases, node_oracle

CASES = load_cases("partial-json")
FRAGMENTS = [*'{}[]":,-.\\ 01e\x00\ud800', '{"a":', "true", "nul", "NaN", "1e999", "\\u0000", "\\udc00"]


@pytest.fixture(scope="module")
def ask():
    with node_oracle() as ask:
        yield ask


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_text_reads_as_far_as_it_is_json(case):
    assert repr(parse_partial(case["text"])) == repr(case.get("value", NOTHING))


@pytest.mark.parametrize("seed", range(50))
def test_every_prefix_of_a_document_reads_as_in_the_sdk(seed, ask):
    text = ask("randomJson", seed)
    prefixes = [text[:length] for length in range(len(text) + 1)]

    expected = [result.get("value", NOTHING) for result in ask("parseEach", prefixes)]

    assert [parse_partial(prefix) for prefix in prefixes] == expected


@pytest.mark.parametrize("opener", ["[", '{"a":'])
def test_reading_stops_where_nesting_is_too_deep(opener):
    assert parse_partial(opener * 100_000) == parse_partial(opener * MAX_DEPTH)
    assert parse_partial(opener * MAX_DEPTH) != parse_partial(opener * (MAX_DEPTH - 1))


def test_an_integer_past_pythons_digit_limit_reads_as_null():
    assert parse_partial(f"[{'9' * 10_000}, 1]") == [None, 1]


def test_a_string_with_a_million_escapes_is_read_whole():
    assert parse_partial('"' + "\\n" * 1_000_000) == "\n" * 1_000_000


@given(st.sampled_from(["[", '["', '{"']), st.lists(st.sampled_from(FRAGMENTS)))
def test_any_text_gives_a_value_that_postgresql_can_store(opener, fragments):
    value = parse_partial(opener + "".join(fragments))

    stored = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()

    assert b"\\u0000" not in stored.replace(b"\\\\", b"")
