import io
import json
import zipfile

import pytest

from conversations.imports import limits
from conversations.imports.chat import Chat
from conversations.imports.reading import Reader
from conversations.imports.splitting import split
from conversations.imports.summary import ImportRefused
from tests.conversations.imports.exports import chatgpt, encoded, zipped

FIRST, SECOND = chatgpt(key="1", title="First"), chatgpt(key="2", title="Second")
CLEAN = encoded(FIRST, SECOND)
SAVED_AS = {
    **{name: CLEAN.decode().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    "indented": json.dumps([FIRST, None, SECOND], indent=2).replace("\n", "\r\n").encode(),
    "lines": f"{json.dumps(FIRST)}\n{json.dumps(SECOND)}\n".encode(),
    "folder": zipped(
        {
            "__MACOSX/My export/._conversations.json": b"\0\5{[",
            "My export/Conversations.JSON": CLEAN,
            "My export/user.json": '{"id": "user-1"}',
            "My export/shared_conversations.json": '[{"id": "s", "conversation_id": "1", "title": "First"}]',
        }
    ),
    "shards": zipped({"conversations-001.json": encoded(SECOND), "conversations-000.json": encoded(FIRST)}),
    "zipped twice": zipped({"export.zip": zipped({"conversations.json": CLEAN})}),
}


def outcomes(data):
    return [
        each.title if isinstance(each, Chat) else (each.name, each.reason)
        for each in Reader(io.BytesIO(data))
    ]


@pytest.mark.parametrize("way", SAVED_AS)
def test_how_a_file_was_saved_changes_nothing(way):
    assert list(Reader(io.BytesIO(SAVED_AS[way]))) == list(Reader(io.BytesIO(CLEAN)))


def test_where_a_chunk_ends_changes_nothing():
    objects = [{"a": '\\"}]é\\', "b": [{"c": "{["}]}, {}, {'"': "\\\\"}]
    data = encoded(*objects)
    for size in range(1, len(data)):
        chunks = [data[at : at + size] for at in range(0, len(data), size)]
        assert [item.parse() for item in split(chunks)] == objects


@pytest.mark.parametrize(
    ("mapping", "reason"),
    [
        (b'"text"', "damaged"),
        (b"{oops}", "damaged"),
        (b'{"caf\xe9": null}', "encoding"),
        (b"null", "empty"),
        (b"[" * 5000 + b"]" * 5000, "too_deep"),
        (b'"' + b"x" * 2**20 + b'"', "too_large"),
        (b"[" + b"{}," * 2000 + b"{}]", "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_conversation_is_named_and_the_rest_is_read(monkeypatch, mapping, reason):
    monkeypatch.setattr(limits, "CONVERSATION_BYTES", 2**19)
    monkeypatch.setattr(limits, "CONVERSATION_CONTAINERS", 6000 if reason == "too_deep" else 1000)

    data = b'[{"title": "Bad", "mapping": ' + mapping + b"}," + CLEAN[1:]

    assert outcomes(data) == [("Bad", reason), "First", "Second"]


def test_a_message_over_the_limit_is_counted_and_its_conversation_kept(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 22)

    chat, _ = Reader(io.BytesIO(CLEAN))

    assert chat.left_out == {"long_messages": 1}
    assert "a" not in [node.key for node in chat.nodes]


def test_what_comes_before_a_cut_is_read():
    assert outcomes(CLEAN[:-40]) == ["First", ("Second", "cut_off")]
    assert outcomes(encoded(FIRST)[:-1]) == ["First", ("#2", "cut_off")]


def test_a_shard_that_cannot_be_unpacked_is_named():
    data = bytearray(zipped({"a.json": encoded(FIRST), "b.json": encoded(SECOND)}))
    data[60:70] = bytes(10)

    assert outcomes(data) == [("a.json", "unreadable"), "Second"]


def test_an_unusual_archive_among_the_attachments_is_only_skipped(monkeypatch):
    monkeypatch.setattr(limits, "DIRECTORY_BYTES", 10_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("package.json", "{}")
    crowded = zipped({f"{number}.txt": "" for number in range(500)})

    data = zipped({"a.zip": packed.getvalue(), "b.zip": crowded, "conversations.json": CLEAN})

    assert outcomes(data) == [("a.zip", "unreadable"), ("b.zip", "unreadable"), "First", "Second"]


def test_archives_are_opened_only_so_deep():
    data = zipped({"a.zip": zipped({"b.zip": zipped({"c.json": CLEAN})})})

    assert outcomes(data) == [("b.zip", "too_deep")]


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"hello": "world"}', b"<html>", b"\xff\xfe{", zipped({"a.txt": ""})]
)
def test_a_wrong_file_is_refused(data):
    with pytest.raises(ImportRefused, match="holds no conversations"):
        outcomes(data)


@pytest.mark.parametrize(
    ("limit", "words"), [("UNPACKED_BYTES", "unpacks to"), ("DIRECTORY_BYTES", "too many files")]
)
def test_an_archive_past_a_limit_is_refused_before_anything_is_read(monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(ImportRefused, match=words):
        next(iter(Reader(io.BytesIO(SAVED_AS["shards"]))))


def test_half_an_archive_and_one_with_an_unusual_compression_are_refused():
    with zipfile.ZipFile(unusual := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("conversations.json", CLEAN)
    for data, words in ((SAVED_AS["shards"][:200], "incomplete"), (unusual.getvalue(), "compression")):
        with pytest.raises(ImportRefused, match=words):
            outcomes(data)
