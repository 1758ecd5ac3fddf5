"""Copies a PDF, DOCX or XLSX file for people other than its uploader, without the metadata of its photos.

A file that has none comes back byte for byte, so that its signature stays valid.
"""

import base64
import gzip
import io
import re
import zipfile

from extraction import kinds, limits, refusals
from extraction.answers import Copy
from extraction.copies.photo_notes import without_notes
from plumbing.patterns import run_of

GZIP, ZIP = b"\x1f\x8b\x08", b"PK\x03\x04"
BASE64 = run_of(r"[A-Za-z0-9+/=\s]++", r"&#\w+;")
DATA_URL = re.compile(rf"(data:image/[\w+.-]+;base64,)({BASE64})".encode())
CHARACTER_REFERENCE = re.compile(rb"&#\w+;")


def copy(data: bytes) -> Copy:
    bare = _copy(data)
    if len(bare) > limits.SHARED_COPY_BYTES:
        raise refusals.too_large("its copy is over the limit")
    return Copy(bare)


def _copy(data: bytes, depth: int = 0) -> bytes:
    if data.startswith(ZIP):
        return _copy_archive(data, depth)
    if data.startswith(GZIP):  # a packed drawing: EMZ, WMZ or SVGZ
        drawing = gzip.decompress(data)
        return data if (copy := _copy_inner(drawing, depth)) == drawing else gzip.compress(copy)
    if kinds.PDF.match(data):
        from extraction.copies.pdf import copy_pdf  # only the library for this kind is loaded

        return copy_pdf(data, lambda file: _copy_inner(file, depth))
    if b"<svg" in data[:4096]:
        data = DATA_URL.sub(lambda url: _copy_data_url(url, depth), data)
    return without_notes(data)


def _copy_inner(data: bytes, depth: int) -> bytes:
    """A file inside the document. One that cannot be searched is emptied, unless a password guards it."""
    try:
        return _copy(data, depth + 1) if depth < limits.NESTED_FILES else b""
    except MemoryError:
        raise
    except refusals.FileRefused as refusal:
        return data if refusal.code == "encrypted" else b""
    except Exception:  # on a broken file these libraries raise anything at all
        return b""


def _copy_archive(data: bytes, depth: int) -> bytes:
    changed = False
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output := io.BytesIO(), "w") as new:
        for entry in old.infolist():
            if entry.flag_bits & 1:
                raise refusals.encrypted()
            part = old.read(entry)
            copy = part if entry.filename.endswith((".xml", ".rels")) else _copy_inner(part, depth)
            changed |= copy != part
            new.writestr(zipfile.ZipInfo(entry.filename, entry.date_time), copy, entry.compress_type)
    return output.getvalue() if changed else data


def _copy_data_url(url: re.Match[bytes], depth: int) -> bytes:
    photo = base64.b64decode(CHARACTER_REFERENCE.sub(b"", url[2]) + b"==")
    return url[0] if (copy := _copy_inner(photo, depth)) == photo else url[1] + base64.b64encode(copy)
