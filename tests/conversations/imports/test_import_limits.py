"""What is past a limit is skipped or refused, before it can fill the memory."""

import io
import json
import struct
import zipfile

import pytest

from conversations.imports import limits
from conversations.imports.reading import Reader
from conversations.imports.summary import ImportRefused
from tests.conversations.imports.exports import PRODUCTS, chain, claude, encoded, open_webui, zipped

ROW = {"conversation": "c", "role": "user", "parts": [{"type": "text", "text": "Hi"}]}


def outcomes(data):
    return [getattr(found, "reason", "read") for found in Reader(io.BytesIO(data))]


@pytest.mark.parametrize(
    ("objects", "outcome"),
    [
        ([claude() | {"more": [0] * 900}], "read"),
        ([claude() | {"more": [0] * 1000}], "too_large"),
        ([claude() | {"more": '\\",' * 5000}], "read"),
        ([ROW | {"more": [0] * 400}] * 2, "read"),
        ([ROW | {"more": [0] * 400}] * 3, "too_large"),
    ],
)
def test_values_are_counted_in_a_conversation_and_over_its_rows(monkeypatch, objects, outcome):
    monkeypatch.setattr(limits, "CONVERSATION_VALUES", 1000)

    assert outcomes(encoded(*objects)) == [outcome]


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_conversation_of_too_many_messages_is_skipped_and_the_next_is_read(monkeypatch, product):
    monkeypatch.setattr(limits, "CONVERSATION_PARTS", 10)

    assert outcomes(encoded(product(chain(11)), product(chain(9)))) == ["too_large", "read"]


def test_so_is_one_whose_one_text_falls_into_too_many_parts(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSATION_PARTS", 10)
    text = '<details type="reasoning">a</details>b' * 6

    assert outcomes(encoded(open_webui([("a", None, "assistant", text, "")]))) == ["too_large"]


@pytest.mark.parametrize("offset", [2**33, 2**63 - 1, 2**63, 2**64 - 1])
def test_a_file_at_an_impossible_place_in_its_archive_is_named_as_unreadable(offset):
    entry = zipfile.ZipInfo("conversations.json")
    entry.extra = struct.pack("<HHQ", 1, 8, offset)
    data = bytearray(zipped({entry: encoded(claude())}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 42, 2**32 - 1)  # says that `extra` has the offset

    assert outcomes(data) == ["unreadable"]


def test_an_export_from_a_newer_release_is_refused_before_any_of_it_is_read():
    manifest = json.dumps({"format": "steadychat-user-export", "version": 2})
    data = zipped({"conversations/messages.json": encoded(ROW), "manifest.json": manifest})

    with pytest.raises(ImportRefused, match="newer Steadychat"):
        next(iter(Reader(io.BytesIO(data))))
