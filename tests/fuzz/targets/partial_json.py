"""Both readers of partial JSON agree on any text, and with `json.loads` on a whole document."""

import contextlib
import json
import math
import subprocess
from functools import partial
from pathlib import Path

from plumbing.text import clean, clean_text
from streams.fold.partial_json import MAX_DEPTH, NOTHING, parse_partial
from tests.fuzz import mutations
from tests.fuzz.storable import assert_storable

WORDS = ["a", "é", "__proto__", "1", "\ufffd", "/", "\t"]
SPELLINGS = [b"-0", b"1E+2", b"0.", b"1e", b"-", b"1e999", b"01", b"tru", b"null", b"\\/", b"\\uDE00", b"\t"]


@contextlib.contextmanager
def target():
    command = ["node", Path(__file__).with_suffix(".mjs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:
        yield partial(_check, node)


def _check(node, dice):
    data = mutations.encoded(mutations.mutated([_value(dice, 3), _value(dice, 2)], dice, WORDS), dice)
    if dice.one_in(2):
        data = mutations.damaged(data, dice, mutations.ODD_BYTES + SPELLINGS)
    text = data[dice.randrange(2) :].decode(errors="surrogateescape")
    texts = [text, *(text[: dice.randint(0, len(text))] for _ in range(4))]
    values = [parse_partial(each) for each in texts]

    print(json.dumps(texts), file=node.stdin, flush=True)
    in_the_page = json.loads(node.stdout.readline())
    results = [{} if value is NOTHING else {"value": value} for value in values]
    assert_storable(results)
    assert _as_doubles(results) == _as_doubles(in_the_page), texts
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        with contextlib.suppress(json.JSONDecodeError):
            assert _as_doubles(_loads(text)) == _as_doubles(values[0]), text


def _value(dice, depth):
    size = range(dice.randrange(5))
    match dice.randrange(4 if depth else 2):
        case 0:
            return "".join(dice.choice(WORDS + mutations.ODD_TEXT[:-1]) for _ in size)
        case 1:
            return dice.choice([None, True, False, -1.5e-7, 2**53 + 1, dice.randrange(999)])
        case 2:
            return [_value(dice, depth - 1) for _ in size]
    return {dice.choice(WORDS + mutations.ODD_TEXT[:5]): _value(dice, depth - 1) for _ in size}


def _loads(text):
    def number(digits):
        return float(digits) + 0.0 if math.isfinite(float(digits)) else None

    def refuse(constant):
        raise json.JSONDecodeError(constant, text, 0)

    def cleaned(pairs):
        return {clean_text(key): value for key, value in pairs}

    numbers = {"parse_int": number, "parse_float": number, "parse_constant": refuse}
    return clean(json.loads(text, object_pairs_hook=cleaned, **numbers))


def _as_doubles(value):
    """As text, since `True == 1`."""
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)
