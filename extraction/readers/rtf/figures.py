"""What stands among a document's text: pictures, text boxes, equations and embedded objects."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from extraction.content import Block, Omission
from extraction.readers.common import runs
from extraction.readers.rtf.equations import equation
from extraction.readers.rtf.groups import Group

if TYPE_CHECKING:
    from extraction.readers.rtf.document import Document

NAMES = {"pict", "shp", "shpgrp", "do", "object", "NeXTGraphic", "mmath"}


def contents(group: Group, document: "Document") -> Iterator[str | Block]:
    match group.name:
        case "pict":
            yield _picture(group, "", document)
        case "object":
            yield document.flow.omit(Omission.EMBEDDED_FILE)
            yield runs.joined(document.inner_blocks(group.find("result")))
        case "NeXTGraphic":  # TextEdit keeps the picture in a file beside this one
            yield document.flow.omit(Omission.PICTURE)
        case "mmath":
            yield " ".join(equation(each, document.fonts.text) for each in group.find_all("moMath"))
        case _:
            yield from _shape(group, document)


def _shape(shape: Group, document: "Document") -> list[str | Block]:
    parts = Group(group for group in shape.groups() if group.name != "shprslt")
    described = _property(parts, "wzDescription", document) or _property(parts, "gtextUNICODE", document)
    boxes = [*parts.find_all("shptxt"), *parts.find_all("dptxbxtext")]
    pictures = [picture for value in parts.find_all("sv") for picture in value.find_all("pict")]
    found: list[str | Block] = [block for box in boxes for block in document.inner_blocks(box)]
    found += [_picture(picture, described, document) for picture in pictures]
    return found or [document.flow.omit(Omission.DRAWING, described)]


def _picture(picture: Group, described: str, document: "Document") -> str:
    digits = re.sub(rb"[^0-9a-fA-F]", b"", picture.raw()).decode()
    described = described or _property(picture, "wzDescription", document)
    return document.flow.picture(digits, lambda: bytes.fromhex(digits[: len(digits) // 2 * 2]), described)


def _property(shape: Group, name: str, document: "Document") -> str:
    found = (each for each in shape.find_all("sp") if each.find("sn").raw().strip() == name.encode())
    return document.fonts.text(next(found, Group()).find("sv")).strip()
