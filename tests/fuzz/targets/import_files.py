"""How a file was saved or packed changes nothing, and a damaged one is read as far as it goes, or refused."""

import contextlib
import io
import json
import re
import struct
import zipfile

from conversations.imports.reading import Reader
from conversations.imports.splitting import split
from conversations.imports.summary import ImportRefused
from tests.fuzz import exports, mutations

ENCODINGS = ["utf-8"] * 4 + ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ZIP_HEADER = re.compile(rb"PK[\1\3\5][\2\4\6]")
NAMES = ["conversations.json", "Büro/chats.JSON", "a\\b.json"]


def target():
    return contextlib.nullcontext(_check)


def _check(dice):
    objects = [each for key in "ab"[: dice.randint(1, 2)] for each in exports.conversation(dice, key)]
    data = _saved(objects, dice)
    match dice.randrange(6):
        case 0:
            if exports.IMAGE not in json.dumps(objects):  # which is set aside
                assert [item.parse() for item in split(_chunks(data, dice))] == objects
            assert _read(_packed(data, dice)) == _read(json.dumps(objects).encode())
        case 1 | 2:
            data = mutations.damaged(data, dice)
            assert _items(_chunks(data, dice)) == _items([data])
            _read(data)
        case _:
            _read(_packed(data, dice, damage=True))


def _saved(objects, dice):
    options = {"ensure_ascii": dice.one_in(2), "indent": dice.choice([None, None, 1])}
    one_by_one = "\r\n".join(json.dumps(each, **options) for each in objects)
    return dice.choice([json.dumps(objects, **options), one_by_one]).encode(dice.choice(ENCODINGS))


def _packed(data, dice, *, damage=False):
    for name in [dice.choice(NAMES), *["inner.zip"] * dice.randrange(3 if damage else 2)]:
        with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("__MACOSX/._a.json"), "{")
            archive.writestr(_entry(name, dice), data)
        data = (
            _damaged_archive(output.getvalue(), dice) if damage and not dice.one_in(3) else output.getvalue()
        )
    return data


def _entry(name, dice):
    entry = zipfile.ZipInfo(name)
    entry.compress_type = dice.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
    # Sizes and an offset of 64 bits, which are read only once damage has put 0xFFFFFFFF in a header.
    entry.extra = struct.pack("<HH3Q", 1, 24, *dice.choices([0, 99, 2**33, 2**63 - 1, 2**64 - 1], k=3))
    return entry


def _damaged_archive(data, dice):
    """Mostly in place and in a header, since anything else fails the first check."""
    if dice.one_in(4):
        return mutations.damaged(data, dice)
    at = dice.choice([header.start() for header in ZIP_HEADER.finditer(data)]) + dice.randrange(4, 50, 2)
    field = dice.choice([b"\xff" * 4, b"\xff" * 8, bytes(4), dice.randbytes(1), dice.randbytes(2)])
    return data[:at] + field + data[at + len(field) :]


def _chunks(data, dice):
    return [data[:4], *mutations.chunks_of(data[4:], dice)]  # the first four bytes tell the encoding


def _items(chunks):
    return [(repr(item.parse()), item.fault or item.raw) for item in split(chunks)]


def _read(data):
    try:
        with contextlib.closing((reader := Reader(io.BytesIO(data))).contents) as contents:
            return [getattr(found, "reason", found) for found in reader], list(contents.unused())
    except ImportRefused as refusal:
        return str(refusal)
