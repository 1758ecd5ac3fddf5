"""Small faults in a valid document, which get much further into a parser than random bytes do."""

import copy
import itertools
import json
import re
from pathlib import Path

ODD_TEXT = ["", " ", "\x00", "\ud83d", "\ude00", "😀", "\n", '"', "\\", "0", "nan", "x" * 9000]
ODD_NUMBERS = [0, 1, 2, -1, 0.5, 1e300, 2**31, 2**40, 2**63, -(2**64), float("nan"), float("inf")]
ODD_VALUES = [*ODD_TEXT, *ODD_NUMBERS, None, True, False, [], {}, [None], [[]], [{}], [""], {"": {}}]
ODD_BYTES = [
    *(bytes([byte]) for byte in b'{}[]",:\\\r\n \x00\xff\xc3'),
    *(b"\xef\xbb\xbf", b"\xed\xa0\xbd", b"\\u", b"\\ud83d", b"\\u0000", b"\r\n", b"\n\n", b"9" * 5000),
    *(b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", bytes(4)),
]
DEPTHS = [range(1, 4), range(60, 105), range(300, 600), range(900, 1010)]  # where some limit lies
NESTED = re.compile(r'"<nested (\d{1,4}) ([01])>"')  # stands for what `json.dumps` could not write


def words_in(*modules):
    """The names and short strings in their source: what the code looks for is worth offering it."""
    source = "".join(Path(module.__file__).read_text() for module in modules)
    return sorted({a or b for a, b in re.findall(r'"([\w.-]{2,45})"|^    (\w+): ', source, re.MULTILINE)})


def dumps(value, **options):
    def nested(match):
        opener, closer = [("[", "]"), ('{"a":', "}")][int(match[2])]
        return opener * int(match[1]) + "1" + closer * int(match[1])

    return NESTED.sub(nested, json.dumps(value, **options))


def encoded(value, dice):
    return dumps(value, ensure_ascii=not dice.one_in(3)).encode(errors="surrogatepass")


def mutated(values, dice, words):
    """A copy of the list, with a few changes anywhere in it."""
    values = json.loads(json.dumps(values))
    for _ in range(dice.choice([1, 1, 2, 3, 6])):
        if places := list(_places(values)):
            nearby = list(_places(values, depth=1)) if dice.one_in(4) else places
            holder, key = dice.choice(nearby)
            dice.choice(CHANGES)(holder, key, dice.choice(nearby), dice, words)
    return values


def _places(value, depth=-1):
    if depth and isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key], depth - 1)


def _drop(holder, key, *_):
    del holder[key]


def _swap(holder, key, other, *_):
    there, its_key = other
    holder[key], there[its_key] = copy.deepcopy(there[its_key]), copy.deepcopy(holder[key])


def _retype(holder, key, _, dice, words):
    holder[key] = copy.deepcopy(dice.choice(ODD_VALUES))


def _reword(holder, key, _, dice, words):
    holder[key] = dice.choice(words)


def _repeat(holder, key, _, dice, words):
    if isinstance(holder, list):
        holder.insert(dice.randint(key, len(holder)), copy.deepcopy(holder[key]))
    elif isinstance(holder[key], str):
        holder[key] = holder[key][:99] * dice.choice([2, 1000])


def _truncate(holder, key, _, dice, words):
    if isinstance(value := holder[key], str | list):
        ending = dice.choice(ODD_TEXT) if isinstance(value, str) else []
        holder[key] = value[: dice.randint(0, len(value))] + ending


def _nest(holder, key, _, dice, words):
    deep = f"<nested {dice.choice(dice.choice(DEPTHS))} {dice.randrange(2)}>"
    holder[key] = dice.choice([deep, [holder[key]], {dice.choice(words): holder[key]}])


def _graft(holder, key, other, dice, words):
    there, its_key = other
    if isinstance(holder, dict):
        name = dice.choice([str(its_key), dice.choice(words)])
        holder[name] = copy.deepcopy(dice.choice([there[its_key], dice.choice(ODD_VALUES)]))


CHANGES = [_drop, _swap, _retype, _reword, _repeat, _truncate, _nest, _graft]


def damaged(data, dice, insertions=ODD_BYTES):
    for _ in range(dice.choice([1, 1, 2, 5])):
        start = dice.randint(0, len(data))
        end = start + dice.choice([1, 2, 4, 30])
        before, span, after, odd = data[:start], data[start:end], data[end:], dice.choice(insertions)
        changes = [
            before + after,
            before + span * dice.choice([2, 200]) + after,
            before + after + span,
            before + odd + span + after,
            before + odd + data[start + len(odd) :],
            before + dice.randbytes(len(span)) + after,
            before,
        ]
        data = dice.choice(changes)
    return data


def chunks_of(data, dice):
    """Cut anywhere, and into single bytes for a stretch."""
    start = dice.choice([0, dice.randint(0, len(data))])
    places = {*range(start, start + dice.randrange(40)), *dice.choices(range(len(data) + 1), k=8)}
    edges = sorted({0, len(data)} | {place for place in places if place < len(data)})
    return [data[start:end] for start, end in itertools.pairwise(edges)]
