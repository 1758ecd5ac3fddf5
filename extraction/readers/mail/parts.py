"""The headers and parts of a MIME message."""

import base64
import email
import email.errors
import email.header
import re
from collections.abc import Iterator
from email.message import Message
from urllib.parse import unquote

from extraction.content import File
from extraction.decoding import decode

LONGEST_FOOTER = 1000


def parse(data: bytes) -> Message:
    """With the library's old policy, which takes any header as it comes. The new one raises on some."""
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())


def header(message: Message, name: str, file: File) -> str:
    values = [value for key, value in message.raw_items() if key.lower() == name.lower()]
    return ", ".join(filter(None, (_decoded(value, file) for value in values)))


def _decoded(value: str, file: File) -> str:
    """Raw bytes first, and then words such as =?utf-8?q?caf=C3=A9?=."""
    raw = decode(" ".join(value.split()).encode(errors="surrogateescape"), file.languages, file.encoding)
    text = raw.text if raw else ""
    try:
        # The library keeps only Latin-1 as it is, so the text goes through it as the bytes of UTF-8.
        pieces = email.header.decode_header(text.encode().decode("latin-1")) if "=?" in text else []
    except email.errors.HeaderParseError:
        return text
    words = [_word(piece, charset, file) for piece, charset in pieces]
    return " ".join("".join(words).split()) if words else text


def _word(piece: bytes | str, charset: str | None, file: File) -> str:
    data = piece.encode("latin-1") if isinstance(piece, str) else piece
    decoded = decode(data, file.languages, declared=(charset or "utf-8").partition("*")[0])
    return decoded.text if decoded else "\ufffd"


def name_of(part: Message, file: File) -> str:
    # From the decoded headers, since the library replaces a name's raw bytes.
    copy = Message()
    for name in ("Content-Disposition", "Content-Type"):
        copy[name] = header(part, name, file)
    return " ".join((copy.get_filename() or "").split())


def data_of(part: Message) -> bytes:
    if not (inner := children(part)):
        data = part.get_payload(decode=True)
        return data if isinstance(data, bytes) else b""
    if part.get_content_type() == "message/delivery-status":
        return b"".join(map(_as_bytes, inner))
    # The library parses an attached message at once, even one that is still in Base64.
    is_encoded = str(part["Content-Transfer-Encoding"]).strip().lower() == "base64"
    return base64.b64decode(_as_bytes(inner[0]) + b"==") if is_encoded else _as_bytes(inner[0])


def _as_bytes(message: Message) -> bytes:
    return message.as_bytes(policy=message.policy.clone(max_line_length=0))


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def leaves(part: Message) -> Iterator[Message]:
    """Of several forms of one text, only the richest. An attached message is one leaf."""
    if part.get_content_maintype() != "multipart" or not (inner := children(part)):
        yield part
        return
    if part.get_content_subtype() == "alternative":
        forms = [each for each in inner if is_body(each) or each.get_content_maintype() == "multipart"]
        best = max(reversed(forms), key=_richness, default=None)
        inner = [each for each in inner if each is best or each not in forms]
    for child in inner:
        yield from leaves(child)


def _richness(form: Message) -> tuple[bool, bool]:
    has_content = form.is_multipart() or bool(re.sub(rb"<(?!img)[^<>]*>|&nbsp;", b"", data_of(form)).strip())
    return has_content, form.get_content_type() != "text/plain"


def is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    # One that says it has parts, and has none, is read as the text that it holds.
    is_broken = part.get_content_maintype() == "multipart" and not part.is_multipart()
    return (
        (is_text or is_broken) and part.get_content_disposition() != "attachment" and not part.get_filename()
    )


def is_damaged(part: Message) -> bool:
    """Whether it is cut short, or goes on after its last part for longer than a list's footer would."""
    is_cut = any(isinstance(each, email.errors.CloseBoundaryNotFoundDefect) for each in part.defects)
    if is_cut or len((part.epilogue or "").strip()) > LONGEST_FOOTER:
        return True
    return part.get_content_maintype() == "multipart" and any(map(is_damaged, children(part)))


def by_address(parts: list[Message]) -> dict[str, bytes]:
    """What an HTML part can refer to."""
    files = {}
    for part in parts:
        if part["Content-ID"]:
            files[f"cid:{str(part['Content-ID']).strip().strip('<>')}"] = data_of(part)
        if part["Content-Location"]:
            files[unquote(location(part))] = data_of(part)
    return files


def location(part: Message) -> str:
    return re.sub(r"\s*\n\s*", "", str(part["Content-Location"] or "")).strip()
