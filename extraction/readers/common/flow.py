"""What a reader keeps track of on its way through a file."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from extraction import limits, notation, refusals, symbols
from extraction.content import Block, Content, Omission, Place, collect
from extraction.readers.common.runs import Look, Run

PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
EMPTY_CELLS = ("", notation.MERGED_LEFT, notation.MERGED_UP)


class Flow:
    def __init__(self, room: int = 1) -> None:
        """`room` is a multiple of the limit on text, for a reader that can shorten its text later."""
        self._room = room
        self.left_out: Counter[Omission] = Counter()
        self._waiting: list[Block] = []
        self._pictures: set[str | bytes] = set()
        self._characters = 0

    def content(self, media_type: str, blocks: Iterable[Block]) -> Content:
        """A file of nothing but pictures gives only their scans, as a scanned PDF does."""
        kept = collect(blocks)
        scans = [block for block in kept if block.draw]
        has_words = any(block.markdown.replace("[A picture]", "").strip() for block in kept if not block.draw)
        return Content(media_type, kept if has_words or not scans else scans, self.left_out)

    def placed(self, blocks: Iterable[Block], place: Place | None = None) -> Iterator[Block]:
        """Each block, and then the notes and scans that belong to it."""
        for block in blocks:
            for each in (block, *self.take_deferred()):
                yield replace(each, place=place) if place else each
        yield from (replace(each, place=place) for each in self.take_deferred())

    def take_deferred(self) -> list[Block]:
        taken, self._waiting = self._waiting, []
        return taken

    def defer(self, block: Block) -> None:
        """Until after the paragraph or the table that is being read."""
        self._waiting.append(block)

    def note(self, name: str, text: str) -> str:
        """Gives its mark."""
        self.defer(Block(f"[{name}]: {' '.join(text.split())}"))
        return f"[{name}]"

    def run(self, text: str, look: Look) -> Run:
        self.expect(len(text))
        return Run(self.readable(symbols.translate(text, look.font)), look)

    def readable(self, text: str) -> str:
        """Marks and counts the characters that only their font knows."""
        text, unreadable = PRIVATE_USE.subn("\ufffd", text)
        if unreadable:
            self.left_out[Omission.SYMBOL] += unreadable
        return text

    def expect(self, characters: int) -> None:
        """Refuses before the text is made, since a few bytes can ask for a billion cells or spaces."""
        self._characters += characters
        if self._characters > self._room * limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()

    def omit(self, kind: Omission, description: str = "") -> str:
        """Gives its mark."""
        self.left_out[kind] += 1
        name = f"{'An' if kind[0] in 'aeiou' else 'A'} {kind}"
        return notation.remark(name, description) if description.strip() else f"[{name}]"

    def picture(self, name: str, load: Callable[[], bytes], description: str) -> str:
        """Gives its mark. A repeat is not scanned, whether it is the same part or a copy."""
        if name not in self._pictures:
            self._pictures.add(name)
            self._scan(load())
        return self.omit(Omission.PICTURE, description)

    def _scan(self, data: bytes) -> None:
        from extraction.pictures import embedded_scan  # most documents need no Pillow

        digest = hashlib.sha256(data).digest()
        if digest not in self._pictures and (scan := embedded_scan(data)):
            self._pictures.add(digest)
            self.defer(scan)

    def table(self, rows: Sequence[Sequence[str]]) -> Iterator[Block]:
        if all(cell in EMPTY_CELLS for row in rows for cell in row):
            return
        width = max(map(len, rows))
        self.expect(sum(width - len(row) for row in rows))
        yield Block("\n".join(notation.table([*row, *[""] * (width - len(row))] for row in rows)))
