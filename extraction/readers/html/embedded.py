"""Pictures, and whatever else a page shows that is not text. Nothing is ever fetched."""

import base64
import contextlib
from collections import Counter
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes, urljoin

from turbohtml import Element

from extraction import notation
from extraction.content import Block, Omission
from extraction.pictures import embedded_scan
from extraction.readers.html.lists import integer

KINDS = {
    "img": ("A picture", Omission.PICTURE),
    **dict.fromkeys(["svg", "canvas"], ("A drawing", Omission.DRAWING)),
    **dict.fromkeys(["video", "audio"], ("A film or sound", Omission.RECORDING)),
    **dict.fromkeys(["iframe", "frame", "object", "embed"], ("An embedded file", Omission.EMBEDDED_FILE)),
}
SPACER = 2  # in pixels


class Embedded:
    def __init__(self, files: Mapping[str, bytes], left_out: Counter[Omission]) -> None:
        self.files = files  # those that came with the page, by their address
        self.left_out = left_out
        self.base = ""
        self.used: set[bytes] = set()

    def mention(self, element: Element) -> str:
        if min(integer(element, "width", 100), integer(element, "height", 100)) <= SPACER:
            return element.attr("alt") or ""
        name, omission = KINDS[element.tag]
        self.left_out[omission] += 1
        words = _words(element)
        if words:
            return notation.remark(name, words)
        return "" if element.attr("aria-hidden") == "true" else f"[{name}]"

    def scan(self, element: Element) -> Block | None:
        """None for a picture that has been seen before."""
        data = self.file(element.attr("src") or "") if element.tag == "img" else None
        if not data or data in self.used:
            return None
        self.used.add(data)
        return embedded_scan(data)

    def file(self, address: str) -> bytes | None:
        with contextlib.suppress(ValueError):  # a broken address must not cost the page
            if address.startswith("data:"):
                kind, _, data = address.partition(",")
                content = unquote_to_bytes(data)
                return base64.b64decode(content + b"==") if kind.endswith("base64") else content
            return self.files.get(unquote(address)) or self.files.get(unquote(urljoin(self.base, address)))
        return None


def _words(element: Element) -> str:
    label = element.attr("alt") or element.attr("aria-label") or element.attr("title") or ""
    if element.tag == "svg":  # such as a chart's labels
        texts = [" ".join(each.stripped_strings) for each in element.select("title, text, foreignObject")]
        return "; ".join(filter(None, [label, *texts]))
    address = "" if element.tag == "img" else element.attr("src") or element.attr("data") or ""
    inner = "" if element.tag == "iframe" else element.text
    return " ".join([label, "" if address.startswith("data:") else address, inner]).strip()
