"""Tells a file's kind from its bytes. Only the library for that kind is loaded."""

import importlib
import io
import re
import zipfile

from extraction import limits, refusals
from extraction.content import Content, File

IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|....ftypavi[fs]", re.DOTALL
)
HEIC = re.compile(rb"....ftyp(he[iv][cxms]|m[is]f1)", re.DOTALL)
# Stray bytes may surround a PDF. Text that only mentions one does not also end like one.
PDF = re.compile(
    rb"%PDF-|.{1,1024}%PDF-\d\.\d\s*[\r\n].{0,256}\d+ \d+ obj.*startxref\s+\d+\s+%%EOF[\s\0]*\Z", re.DOTALL
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read(file: File) -> Content:
    with refusals.for_any_failure():
        content: Content = importlib.import_module(f"extraction.readers.{_kind(file.data)}").read(file)
    if not (any(block.markdown.strip() for block in content.blocks) or content.pictures):
        raise refusals.empty()
    return content


def _kind(data: bytes) -> str:
    if IMAGE.match(data) or HEIC.match(data):
        return "image"
    if data.startswith(b"PK\x03\x04"):
        return _kind_of_archive(zipfile.ZipFile(io.BytesIO(data)))
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:  # what Office wraps a DOCX or XLSX in
            raise refusals.encrypted()
        raise refusals.unsupported("It is in an old Office format: save it as DOCX, XLSX or PDF.")
    return "pdf" if PDF.match(data) else "text"


def _kind_of_archive(archive: zipfile.ZipFile) -> str:
    entries = archive.infolist()
    if any(entry.flag_bits & 1 for entry in entries):
        raise refusals.encrypted()
    for kind, main in (("word", r"word/document\d*\.xml"), ("excel", r"xl/workbook\d*\.xml")):
        if any(re.fullmatch(main, entry.filename) for entry in entries):
            if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
                raise refusals.too_large(f"it unpacks to more than {limits.UNPACKED_BYTES // limits.MIB} MiB")
            return kind
    if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
        raise refusals.unsupported("Save it as PDF, DOCX or XLSX.")
    raise refusals.unsupported("It is an archive: unpack it, and attach the files in it.")
