"""Pictures, and whatever else a page shows that is not text. Nothing is ever fetched."""

import base64
import contextlib
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes, urljoin

from turbohtml import Element

from extraction.content import Block, Omission
from extraction.pictures import embedded_scan
from extraction.readers.common.flow import Flow
from extraction.readers.html.lists import integer

KINDS = {
    "img": Omission.PICTURE,
    **dict.fromkeys(["svg", "canvas"], Omission.DRAWING),
    **dict.fromkeys(["video", "audio"], Omission.RECORDING),
    **dict.fromkeys(["iframe", "frame", "object", "embed"], Omission.EMBEDDED_FILE),
}
SPACER = 2  # in pixels


class Embedded:
    def __init__(self, files: Mapping[str, bytes], flow: Flow) -> None:
        self.files = files  # those that came with the page, by their address
        self.flow = flow
        self.base = ""
        self.used: set[bytes] = set()

    def mention(self, element: Element) -> str:
        if min(integer(element, "width", 100), integer(element, "height", 100)) <= SPACER:
            return element.attr("alt") or ""
        words = _words(element)
        mark = self.flow.omit(KINDS[element.tag], words)
        return mark if words or element.attr("aria-hidden") != "true" else ""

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
