"""Finds the files that a text holds as Base64 or hex: in HTML, XML, JSON, RTF and e-mail."""

import base64
import codecs
import email
import re
from typing import Protocol

from extraction import refusals
from extraction.copies import ole
from extraction.copies.base64_runs import BASE64_RUN, FILE_START, HEX_PHOTO, decoded, digits_of, is_file
from extraction.copies.photo_notes import NOTES

UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
PADDING = re.compile(rb"\xef\xbb\xbf|\s+")  # which would hide how an RTF file or an e-mail starts
RTF = b"{\\rtf"
RTF_BINARY = re.compile(rb"\\bin\d")
RTF_HEX = re.compile(rb"(\\objdata\b\s*+|(?<=[\s}]))([0-9a-fA-F][0-9a-fA-F\s]{127,}+)")
OBJECT_HEADER_BYTES = 100
MAIL_START = re.compile(rb"From |[\w-]+:")
MAIL_ENCODING = re.compile(rb"^content-transfer-encoding:", re.IGNORECASE | re.MULTILINE)


class CopyFile(Protocol):
    def __call__(self, data: bytes, name: str = "") -> bytes: ...


def is_text(data: bytes) -> bool:
    """Every photo has zero bytes, and so has a packed one."""
    is_utf_16 = data[:2] in UTF_16 and not data.startswith(codecs.BOM_UTF32_LE)
    return is_utf_16 or data.startswith(RTF) or b"\0" not in data


def copy_text(data: bytes, copy_file: CopyFile) -> bytes:
    if encoding := UTF_16.get(data[:2]):
        text = data[2:].decode(encoding).encode()
        return data[:2] + copy_text(text, copy_file).decode().encode(encoding)
    if padding := PADDING.match(data):
        return padding[0] + copy_text(data[padding.end() :], copy_file)
    if MAIL_START.match(data) and MAIL_ENCODING.search(data):
        data = _copy_mail(data, copy_file)
    if data.startswith(RTF):
        if RTF_BINARY.search(data):
            raise refusals.unsearchable()
        data = RTF_HEX.sub(lambda run: _copy_hex(run, copy_file), data)
    else:
        data = HEX_PHOTO.sub(lambda run: _copy_hex_photo(run[0], copy_file), data)
    return BASE64_RUN.sub(lambda run: _copy_base64(run, copy_file), data)


def _copy_mail(data: bytes, copy_file: CopyFile) -> bytes:
    line_end = "\r\n" if b"\r\n" in data else "\n"
    message, changed = email.message_from_bytes(data), False
    for part in message.walk():
        file = part.get_payload(decode=True)
        if isinstance(file, bytes) and (bare := copy_file(file, part.get_filename(""))) != file:
            del part["Content-Transfer-Encoding"]
            part["Content-Transfer-Encoding"] = "base64"
            part.set_payload(base64.encodebytes(bare).decode())
            changed = True
    policy = message.policy.clone(linesep=line_end, max_line_length=None)
    return message.as_bytes(data.startswith(b"From "), policy) if changed else data


def _copy_hex(run: re.Match[bytes], copy_file: CopyFile) -> bytes:
    digits = b"".join(run[2].split())
    file = bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
    if run[1]:  # an object, whose OLE file follows a header
        start = file.find(ole.SIGNATURE, 0, OBJECT_HEADER_BYTES)
        return run[0] if start >= 0 and copy_file(file[start:]) else run[1]
    if not (FILE_START.match(file) or NOTES.search(file)):
        return run[0]
    bare = copy_file(file)
    return run[0] if bare == file else bare.hex("\n", -64).encode()


def _copy_hex_photo(digits: bytes, copy_file: CopyFile) -> bytes:
    photo = bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
    return digits if (bare := copy_file(photo)) == photo else bare.hex().encode()


def _copy_base64(run: re.Match[bytes], copy_file: CopyFile) -> bytes:
    digits = digits_of(run)
    file = decoded(digits)
    if is_file(run, file):
        bare = copy_file(file)
        return run[0] if bare == file else base64.b64encode(bare)
    has_notes = any(NOTES.search(decoded(digits[shift:])) for shift in range(4))  # it may start mid-file
    return b"" if has_notes else run[0]
