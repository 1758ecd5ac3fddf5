"""An image as a model is shown it. That is one stored file: a picture, or a ZIP of a long image's pieces."""

import io
import zipfile
from collections.abc import Sequence

from conversations.models import Attachment


def pack(pieces: Sequence[bytes]) -> bytes:
    if len(pieces) <= 1:
        return b"".join(pieces)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number, piece in enumerate(pieces):
            archive.writestr(str(number), piece)
    return packed.getvalue()


def pictures_of(attachment: Attachment) -> list[tuple[str, bytes]]:
    """Each piece's media type and bytes. It blocks, so call it off the event loop."""
    with attachment.picture.storage.open(str(attachment.picture.name)) as stored:
        pieces = _unpack(stored.read()) if attachment.pieces > 1 else [stored.read()]
    return [("image/png" if piece.startswith(b"\x89PNG") else "image/jpeg", piece) for piece in pieces]


def _unpack(packed: bytes) -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return [archive.read(name) for name in archive.namelist()]
