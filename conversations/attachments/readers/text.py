"""Text, code and CSV, in whichever encoding they were saved."""

from charset_normalizer import from_bytes

from conversations.attachments import refusals
from conversations.attachments.readers.content import Content, joined

UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
WINDOWS = [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 874, 932, 949, 950)]


def read(data: bytes) -> Content:
    best = from_bytes(data, cp_isolation=[*UNICODE, *WINDOWS, "gb18030"]).best()
    if best is None:
        raise refusals.unsupported()
    return Content("text/plain", joined([str(best).replace("\r\n", "\n").replace("\r", "\n")]))
