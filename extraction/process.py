"""The child process. It has the file on standard input, and answers on standard output in MessagePack."""

import sys
from collections.abc import Callable

import msgspec

from extraction import kinds, layout, ocr, refusals
from extraction.answers import Reading, Recognised, Refusal, Request
from extraction.content import File, Origin, scan


def read(request: str) -> None:
    def reading() -> Reading:
        content = kinds.read(_file(request))
        text, outline = layout.lay_out(content.blocks)
        left_out, pictures = dict(content.left_out), list(content.pictures)
        return Reading(content.media_type, text, outline, left_out, content.encoding, pictures)

    _answer(reading)


def recognise(request: str, first: str) -> None:
    """Answers with a line of JSON for each scan, as soon as that is read.

    An empty line comes first, to tell a scan that ends the process from an OCR that cannot run at all.
    """
    from PIL import Image

    scans = [block for block in kinds.read(_file(request)).blocks if block.origin == Origin.SCAN]
    ocr.recognise(scan(lambda: Image.new("RGB", (64, 64), "white")))
    print(flush=True)
    for each in scans[int(first) :]:
        text, outline = layout.lay_out(ocr.recognise(each))
        sys.stdout.buffer.write(msgspec.json.encode(Recognised(text, outline)) + b"\n")
        sys.stdout.buffer.flush()


def copy_image() -> None:
    from extraction.copies import image

    _answer(lambda: image.copy(sys.stdin.buffer.read()))


def copy_document() -> None:
    from extraction.copies import document

    _answer(lambda: document.copy(sys.stdin.buffer.read()))


def _file(request: str) -> File:
    asked = msgspec.json.decode(request, type=Request)
    return File(sys.stdin.buffer.read(), asked.name, asked.languages, asked.encoding)


def _answer(work: Callable[[], object]) -> None:
    try:
        with refusals.for_any_failure():
            answer = work()
    except refusals.FileRefused as refusal:
        answer = Refusal(**refusal.as_json())
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))
