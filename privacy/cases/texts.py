"""The texts in a row, down to each string in its JSON, and the same row with places in them blacked out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from plumbing.privacy_registry import KEY, Path, Personal, Row
from privacy.cases.names import SEAM, Span

Find = Callable[[str], list[Span]]

# One for each character, so that a field still fits its column, and recalled spans still point at their text.
BLOCK = "█"
_NOT_MARKUP = re.compile(r'[^\n*|`":,{}\[\]]')  # so that Markdown and JSON stay whole


class Text(NamedTuple):
    path: Path
    number: int  # among those of its field
    value: str
    is_string: bool  # and no key or number, which a program may rely on

    @property
    def field(self) -> str:
        return str(self.path[0])


class Place(NamedTuple):
    """A span in one of a row's texts. It holds no words, so the journal can keep it."""

    field: str
    number: int
    length: int  # of that text
    start: int
    end: int


def texts_of(rule: Personal, row: Any) -> list[Text]:
    texts = []
    for field in rule.searched_fields:
        leaves = (leaf for leaf in _leaves(getattr(row, field), (field,)) if leaf[1] and rule.is_text(*leaf))
        for number, (path, value) in enumerate(leaves):
            texts.append(Text(path, number, str(value), isinstance(value, str) and path[-1] is not KEY))
    return texts


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, str | int]]:
    """Keys are sorted, since the two databases return them in different orders."""
    if isinstance(value, dict):
        for key in sorted(value):
            yield (*path, key, KEY), key
            yield from _leaves(value[key], (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, index))
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield path, value


def named_places(texts: list[Text], find: Find) -> list[Place]:
    """The texts are searched as one, for a name that a break in a reply, or two fields, have split."""
    ordered = sorted(texts, key=lambda text: (text.path[-1] != "text", text.path[-1] is KEY))
    spans = find(SEAM.join(text.value for text in ordered))[::-1]
    places, offset = [], 0
    for text in ordered:
        length = len(text.value)
        while spans and spans[-1][0] < offset + length:
            start, end = spans.pop()
            places.append(
                Place(text.field, text.number, length, max(start - offset, 0), min(end - offset, length))
            )
            if end > offset + length:
                spans.append((offset + length + len(SEAM), end))
                break
        offset += length + len(SEAM)
    return places


def whole_places(texts: Iterable[Text]) -> list[Place]:
    strings = (text for text in texts if text.is_string)
    return [Place(text.field, text.number, len(text.value), 0, len(text.value)) for text in strings]


def spans_by_text(places: Iterable[Place]) -> dict[tuple[str, int], list[Span]]:
    spans = defaultdict(list)
    for place in places:
        spans[place.field, place.number].append((place.start, place.end))
    return spans


def blacked_out(rule: Personal, row: Any, places: list[Place]) -> Row:
    """The new value of each field that changes.

    A backup may hold another version of a field than the one in which the places were found.
    Nothing tells where the name is in that one, so all of it is blacked out.
    """
    texts = {(text.field, text.number): text for text in texts_of(rule, row)}
    lengths = {key: len(text.value) for key, text in texts.items()}
    other = {place.field for place in places if lengths.get((place.field, place.number)) != place.length}
    places = [place for place in places if place.field not in other]
    places += whole_places(text for text in texts.values() if text.field in other)
    new = {texts[key].path: _masked(texts[key].value, spans) for key, spans in spans_by_text(places).items()}
    fields = {place.field for place in places} - {rule.model._meta.pk.name}
    values = {field: _replaced(getattr(row, field), (field,), new) for field in fields}
    return {field: value for field, value in values.items() if value != getattr(row, field)}


def _masked(text: str, spans: list[Span]) -> str:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], _NOT_MARKUP.sub(BLOCK, text[start:end])]
        at = end
    return "".join(pieces) + text[at:]


def _replaced(value: Any, path: Path, new: dict[Path, str]) -> Any:
    if isinstance(value, list):
        return [_replaced(item, (*path, index), new) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return new.get(path, value)
    result: dict[str, Any] = {}
    for key, item in value.items():
        name: str = new.get((*path, key, KEY)) or key
        while name != key and (name in result or name in value):  # two names of one length
            name += BLOCK
        result[name] = _replaced(item, (*path, key), new)
    return result
