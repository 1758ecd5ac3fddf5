"""A message's headers, then its text, then each attached file under a heading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message

from extraction import kinds, limits, notation, refusals
from extraction.content import Block, Content, File, Omission, collect
from extraction.decoding import decode
from extraction.readers.html import decode_page
from extraction.readers.html.page import Page
from extraction.readers.mail import parts

HEADERS = ["From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Date"]
# These are either shown, or say only how the message is packed.
UNDERSTOOD = re.compile("|".join([*HEADERS, "Subject", "MIME-Version", "Content-.*"]), re.IGNORECASE)
ATTACHED = 1  # the level of an attached file's heading


def read(file: File, depth: int) -> Content:
    message = parts.parse(file.data)
    reader = Reader(message, file, depth)
    is_page = message.get_content_type() == "multipart/related" and (
        "Snapshot-Content-Location" in message or not ("From" in message or "To" in message)
    )
    blocks = collect(reader.saved_page() if is_page else reader.mail())
    if parts.is_damaged(message):
        blocks.append(Block("[This file is damaged or cut short, so parts of it may be missing]"))
    return Content("text/html" if is_page else "message/rfc822", blocks, reader.left_out, reader.encoding)


class Reader:
    def __init__(self, message: Message, file: File, depth: int) -> None:
        self.message = message
        self.file = file
        self.depth = depth
        self.leaves = list(parts.leaves(message))
        self.page = Page(parts.by_address(self.leaves))
        self.left_out = self.page.flow.left_out
        self.encoding = ""  # of the first part that is not Unicode

    def saved_page(self) -> Iterator[Block]:
        """Its frames, and the sheets of a workbook, are further HTML parts."""
        if address := parts.header(self.message, "Snapshot-Content-Location", self.file):
            yield Block(notation.remark("Saved from", address))
        for part in self.leaves:
            if part.get_content_type() == "text/html":
                yield from self._body(part)

    def mail(self) -> Iterator[Block]:
        if subject := parts.header(self.message, "Subject", self.file):
            yield Block(notation.heading(f"Subject: {subject}", 1), level=1)
        values = {name: parts.header(self.message, name, self.file) for name in HEADERS}
        if lines := [f"{name}: {value}" for name, value in values.items() if value]:
            yield Block("\n".join(lines))
        self.left_out.update(Omission.HEADER for name in self.message if not UNDERSTOOD.fullmatch(name))
        for part in filter(parts.is_body, self.leaves):
            yield from self._body(part)
        others = [part for part in self.leaves if not parts.is_body(part)]
        attached = [part for part in others if parts.data_of(part) not in self.page.embedded.used]
        for number, part in enumerate(attached):
            yield from self._attached(part, number)

    def _body(self, part: Message) -> list[Block]:
        file = self._file(part)
        charset = part.get_content_charset() or ""
        is_html = part.get_content_type() == "text/html"
        decoded = (
            decode_page(file, charset)
            if is_html
            else decode(file.data, file.languages, file.encoding, charset)
        )
        if decoded is None:
            self.left_out[Omission.EMBEDDED_FILE] += 1
            return [Block("[A part of this message could not be read]")]
        self.encoding = self.encoding or decoded.encoding
        if is_html:
            return self.page.read(decoded.text, parts.location(part))
        text = _unwrapped(decoded.text, part).strip("\n")
        return [Block(text)] if text.strip() else []

    def _file(self, part: Message) -> File:
        """Neither the user's pick nor a declared charset is for a part that is Unicode."""
        file = File(parts.data_of(part), parts.name_of(part, self.file), self.file.languages)
        charset = part.get_content_charset() or ""
        if not (self.file.encoding or charset):
            return file
        decoded = decode(file.data, file.languages, declared=charset)
        if decoded and decoded.encoding:
            return replace(file, encoding=self.file.encoding or decoded.encoding)
        return file

    def _attached(self, part: Message, number: int) -> Iterator[Block]:
        file = self._file(part)
        is_message = part.get_content_type() in ("message/rfc822", "message/global")
        title = "Attached message" if is_message else f"Attached file: {file.name or part.get_content_type()}"
        yield Block(notation.heading(title, ATTACHED), level=ATTACHED)
        try:
            content = self._read(file, number, is_message)
        except refusals.FileRefused as refusal:
            self.left_out[Omission.EMBEDDED_FILE] += 1
            yield Block(notation.remark("Not read", refusal.message))
            return
        self.left_out += content.left_out
        self.encoding = self.encoding or content.encoding
        if content.pictures:
            yield Block(self.page.flow.omit(Omission.PICTURE))
        # A box would be looked for on the pages of the message, which has none.
        for block in content.blocks:
            yield replace(block, box=None, level=block.level and block.level + ATTACHED)

    def _read(self, file: File, number: int, is_message: bool) -> Content:
        if number >= limits.MAIL_FILES:
            raise refusals.too_large(f"its message has more than {limits.MAIL_FILES} files")
        with refusals.for_any_failure():
            if not (is_message or kinds.kind_of(file) == "mail"):
                return kinds.read(file)
            if self.depth >= limits.MAIL_DEPTH:
                raise refusals.too_large(f"it lies more than {limits.MAIL_DEPTH} messages deep")
            return read(file, self.depth + 1)


def _unwrapped(text: str, part: Message) -> str:
    """In flowed text, a line that ends in a space goes on in the next."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    lines = [line if line.startswith(">") else re.sub(r"(?<!^--) $", "\0", line) for line in text.split("\n")]
    return "\n".join(lines).replace("\0\n", joint).replace("\0", "")
