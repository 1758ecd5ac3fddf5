"""The parts of an Office or OpenDocument file, which is a ZIP archive or one flat XML file."""

import base64
import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from extraction import limits, refusals
from extraction.readers.office.markup import MISSING, find, parse

MANIFEST = "META-INF/manifest.xml"
# Without one of these, words would be missing or mean something else, and nothing would show it.
NEEDED = {
    *("officeDocument", "styles", "numbering", "header", "footer", "footnotes", "endnotes", "comments"),
    *("slide", "notesSlide", "worksheet", "ctrlProp", "threadedComment", "chart", "diagramData"),
}


class Package:
    """Counts what it unpacks and parses, since a small file can refer to one large part many times."""

    def __init__(self, data: bytes) -> None:
        self._bytes = self._elements = 0
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        self.flat = MISSING if self._archive else self._parse(data)
        self._entries = {_key(name): name for name in self._archive.namelist()} if self._archive else {}
        self._flat_parts = {_key(part.get("name", "")): part for part in self.flat.findall("part")}

    def has(self, name: str) -> bool:
        return _key(name) in self._entries or _key(name) in self._flat_parts

    def read(self, name: str) -> bytes:
        """Nothing for a part that is missing, unless it is XML that the manifest promises."""
        if self._archive and _key(name) in self._entries:
            entry = self._archive.getinfo(self._entries[_key(name)])
            self._count_bytes(entry.file_size)
            with self._archive.open(entry) as packed:
                return packed.read(entry.file_size)  # and no more, if the size is a lie
        if _key(name) in self._promised:
            raise refusals.damaged()
        encoded = self._flat_parts.get(_key(name), MISSING).findtext("binaryData", "")
        self._count_bytes(len(encoded))
        return base64.b64decode(encoded)

    def xml(self, name: str) -> Element:
        if (root := self._flat_parts.get(_key(name), MISSING).find("xmlData/*")) is not None:
            self._count_elements(sum(1 for _ in root.iter()))
            return root
        data = self.read(name).lstrip()
        return self._parse(data) if data else MISSING

    def main_part(self) -> "Part":
        """Of an Office file. Its name is free, and some programs leave out what should point to it."""
        names = [Part(self, "").related("officeDocument").name]
        names += [name for name, kind in self._media_types.items() if kind.endswith(".main+xml")]
        names += ["word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"]
        return Part(self, _key(next(filter(self.has, names), "missing")))

    def media_type(self, name: str) -> str:
        return self._media_types.get(_key(name), "")

    @cached_property
    def _media_types(self) -> dict[str, str]:
        listed = self.xml("[Content_Types].xml").findall("Override")
        flat = {name: part.get("contentType", "") for name, part in self._flat_parts.items()}
        return flat | {_key(each.get("PartName", "")): each.get("ContentType", "") for each in listed}

    @cached_property
    def _promised(self) -> set[str]:
        paths = (each.get("full-path", "") for each in self.xml(MANIFEST)) if self.has(MANIFEST) else ()
        return {_key(path) for path in paths if path.endswith(("content.xml", "styles.xml"))}

    def _parse(self, data: bytes) -> Element:
        self._count_elements(data.count(b"<") - data.count(b"</"))
        return parse(data)

    def _count_bytes(self, count: int) -> None:
        self._bytes += count
        if self._bytes > limits.UNPACKED_BYTES:
            raise refusals.unpacks_to_too_much()

    def _count_elements(self, count: int) -> None:
        self._elements += count
        if self._elements > limits.XML_ELEMENTS:
            raise refusals.too_large(
                f"it has more than {limits.XML_ELEMENTS:,} XML elements. Attach a part of it"
            )


def _key(name: str) -> str:
    return posixpath.normpath("/" + unquote(name).replace("\\", "/").lstrip("/")).lower()


class Relationship(NamedTuple):
    kind: str
    target: str
    is_external: bool


class Part:
    """A part of an Office file. One that is missing is empty."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def root(self) -> Element:
        return self.package.xml(self.name)

    def find(self, path: str) -> Element:
        return find(self.root, path)

    def read(self) -> bytes:
        return self.package.read(self.name)

    def file_type(self, variants: dict[str, str], usual: str) -> str:
        """The media type of the file whose main part this is."""
        if self.package.flat is not MISSING:
            return "application/xml"
        return variants.get(self.package.media_type(self.name), usual)

    def follow(self, key: str | None) -> "Part":
        found = self._relationship(key)
        if not found or found.is_external:
            return Part(self.package, "missing")
        name = _key(posixpath.join(posixpath.dirname(self.name), found.target))
        if found.kind in NEEDED and not self.package.has(name):
            raise refusals.damaged()
        return Part(self.package, name)

    def require(self, key: str | None) -> None:
        """For a drawing, which counts only if it is used: R's openxlsx lists some that it never made."""
        if not self.package.has(self.follow(key).name):
            raise refusals.damaged()

    def related(self, kind: str) -> "Part":
        return next(self.all_related(kind), self.follow(None))

    def all_related(self, kind: str) -> Iterator["Part"]:
        return (self.follow(key) for key, each in self.relationships.items() if each.kind == kind)

    def address(self, key: str | None) -> str:
        found = self._relationship(key)
        return found.target if found and found.is_external else ""

    def _relationship(self, key: str | None) -> Relationship | None:
        if key and not self.relationships:  # their whole list is lost
            raise refusals.damaged()
        return self.relationships.get(key)

    @cached_property
    def relationships(self) -> dict[str | None, Relationship]:
        folder, name = posixpath.split(self.name)
        return {
            each.get("Id", ""): Relationship(
                each.get("Type", "").rpartition("/")[2],
                each.get("Target", ""),
                each.get("TargetMode") == "External",
            )
            for each in self.package.xml(f"{folder}/_rels/{name}.rels")
        }
