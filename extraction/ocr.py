"""Reads the text in a scan. The heavy packages load only when there is one to read."""

from importlib.util import find_spec


def is_installed() -> bool:
    return find_spec("rapidocr") is not None
