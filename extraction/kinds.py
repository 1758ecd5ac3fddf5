"""Tells a file's kind from its bytes. Only the library for that kind is loaded."""

import importlib
import io
import re
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import PurePath

from extraction import limits, refusals
from extraction.content import Block, Content, File
from extraction.readers.office.package import Package
from plumbing.patterns import run_of

IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|....ftypavi[fs]", re.DOTALL
)
HEIC = re.compile(rb"....ftyp(he[iv][cxms]|m[is]f1)", re.DOTALL)
# Stray bytes may surround a PDF. Text that only mentions one does not also end like one.
PDF = re.compile(
    rb"%PDF-|.{1,1024}%PDF-\d\.\d\s*[\r\n].{0,256}\d+ \d+ obj.*startxref\s+\d+\s+%%EOF[\s\0]*\Z", re.DOTALL
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
BARE_XLS = re.compile(rb"\x09[\0\2\4\x08][\4\6\x08\x10]\0..[\5\x10]\0", re.DOTALL)
# By the media type of a package's main part, or else by its folder.
OFFICE_KINDS = {
    "word": r".*(wordprocessingml|ms-word)\.|/word/",
    "powerpoint": r".*(presentationml|ms-powerpoint)\.|/ppt/",
    "sheets.xlsx": r".*(spreadsheetml|ms-excel)\.|/xl/",
}
OPENDOCUMENT_KINDS = dict.fromkeys(("text", "presentation", "graphics"), "opendocument")
OPENDOCUMENT_KINDS["spreadsheet"] = "sheets.ods"
OPENDOCUMENT = re.compile(rb"application/vnd\.oasis\.opendocument\.([a-z]+)")
XML_PROLOGUE = run_of(r"\s", r"<\?[^>]*>", "<!--.*?-->").encode()
XML_ROOT = re.compile(rb"[\xef\xbb\xbf\xfe\xff]*+%b<([\w:]+)([^>]*)>" % XML_PROLOGUE, re.DOTALL)
RTF = re.compile(rb"(\xef\xbb\xbf)?\s*\{\\rtf")
HEADER = r"[!-9;-~]++:.*\n" + run_of(r"[ \t].*\n")
HEADERS = re.compile(rf"(?:\xef\xbb\xbf)?\s*+(?:From .*\n)?{HEADER}{run_of(HEADER)}".encode())
MIME_HEADER = re.compile(rb"^(MIME-Version|Message-ID):", re.IGNORECASE | re.MULTILINE)
COMPOSABLE = re.compile("[^\uf900-\ufaff]+")  # NFC would replace these forms, which Japanese names need


def read(file: File) -> Content:
    with refusals.for_any_failure():
        content: Content = importlib.import_module(f"extraction.readers.{kind_of(file)}").read(file)
    if not (any(block.markdown.strip() for block in content.blocks) or content.pictures):
        raise refusals.empty()
    if content.media_type == "text/plain":  # code and data stay exactly as they are
        return content
    return replace(content, blocks=[_composed(block) for block in content.blocks])


def _composed(block: Block) -> Block:
    """A Mac may store é as e and an accent, which a search for é would miss."""
    if unicodedata.is_normalized("NFC", block.markdown):
        return block
    text = COMPOSABLE.sub(lambda found: unicodedata.normalize("NFC", found[0]), block.markdown)
    return replace(block, markdown=text)


def kind_of(file: File) -> str:
    kind = _kind(file.data)
    return _kind_of_text(file) if kind == "text" else kind


def _kind_of_text(file: File) -> str:
    """Here the name counts too: markup in notes.txt or app.vue is meant to be read as it is."""
    suffix = PurePath(file.name).suffix.lower()
    if RTF.match(file.data):
        return "rtf"
    if headers := HEADERS.match(re.sub(rb"\r\n?", b"\n", file.data[: limits.MIB])):
        if suffix in (".eml", ".mht", ".mhtml"):
            return "mail"
        if suffix in ("", ".doc", ".xls") and MIME_HEADER.search(headers[0]):
            return "mail"
    return "html" if suffix in ("", ".html", ".htm", ".xhtml", ".doc", ".xls") else "text"


def _kind(data: bytes) -> str:
    if IMAGE.match(data) or HEIC.match(data):
        return "image"
    if data.startswith(b"PK\x03\x04"):
        return _kind_of_archive(data)
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:  # what Office wraps a DOCX or XLSX in
            return "sheets.locked"
        return "sheets.xls"  # which refuses any other old format
    if BARE_XLS.match(data):
        return "sheets.xls"
    if kind := flat_kind(data):
        return kind
    return "pdf" if PDF.match(data) else "text"


def _kind_of_archive(data: bytes) -> str:
    entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if any(entry.flag_bits & 1 for entry in entries):
        raise refusals.encrypted()
    package = Package(data)
    if kind := _office_kind(package) or _opendocument_kind(package):
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            raise refusals.unpacks_to_too_much()
        return kind
    if package.has("mimetype") or package.has("[Content_Types].xml"):
        raise refusals.unsupported("Save it as PDF, DOCX, PPTX or XLSX.")
    raise refusals.unsupported("It is an archive: unpack it, and attach the files in it.")


def _office_kind(package: Package) -> str | None:
    main = package.main_part().name
    for sign in (package.media_type(main), main):
        for kind, pattern in OFFICE_KINDS.items():
            if re.match(pattern, sign, re.IGNORECASE):
                return kind
    return None


def _opendocument_kind(package: Package) -> str | None:
    manifest = package.read("META-INF/manifest.xml")
    named = OPENDOCUMENT.search(package.read("mimetype") + b" " + manifest)
    if named and b"encryption-data" in manifest:
        raise refusals.encrypted()
    return OPENDOCUMENT_KINDS.get(named[1].decode()) if named else None


def flat_kind(data: bytes) -> str | None:
    """Of a document that was saved as one XML file."""
    root = XML_ROOT.match(data[:16384].replace(b"\0", b""))  # the zeros of UTF-16
    if root and root[1] == b"pkg:package":
        kind = _office_kind(Package(data))
        return None if kind == "sheets.xlsx" else kind
    if root and root[1] == b"office:document" and (named := OPENDOCUMENT.search(root[2])):
        return OPENDOCUMENT_KINDS.get(named[1].decode())
    if root and root[1].endswith(b"Workbook") and b"schemas-microsoft-com:office:spreadsheet" in root[2]:
        return "sheets.excel_xml"
    return None
