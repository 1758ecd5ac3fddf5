"""Excel encrypts some protected workbooks with a password of its own, and opens them unasked."""

import io
from dataclasses import replace

from extraction import kinds, refusals
from extraction.content import Content, File

BUILT_IN_PASSWORD = "VelvetSweatshop"


def read(file: File) -> Content:
    """An encrypted XLSX. Word and PowerPoint wrap their files alike, but have no such password."""
    opened = replace(file, data=unlock(file.data))
    if kinds.kind_of(opened) != "sheets.xlsx":
        raise refusals.encrypted()
    return kinds.read(opened)


def unlock(data: bytes) -> bytes:
    import msoffcrypto  # few workbooks need it

    try:
        locked = msoffcrypto.OfficeFile(io.BytesIO(data))
        locked.load_key(password=BUILT_IN_PASSWORD)
        locked.decrypt(opened := io.BytesIO())
    except MemoryError:
        raise
    except Exception:  # with a wrong password, it raises all kinds
        raise refusals.encrypted() from None
    return opened.getvalue()
