"""A file's name is someone's input. It is shown and offered, and never used as a path of ours."""

import re
import unicodedata
from pathlib import PurePosixPath
from typing import Any

from django.utils.text import get_valid_filename

# Control characters, and those that turn text round so that "exe.txt" shows for "txt.exe".
INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
IMAGE_SUFFIXES = {
    "image/jpeg": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "image/tiff": (".tiff", ".tif"),
    "image/heic": (".heic", ".heif", ".hif"),
    **{f"image/{kind}": (f".{kind}",) for kind in ("png", "gif", "webp", "bmp", "avif")},
}


def tidy(name: str) -> str:
    last = re.split(r"[/\\]", name)[-1]
    return unicodedata.normalize("NFC", INVISIBLE.sub("", last)).strip() or "file"


def for_image(name: str, media_type: str) -> str:
    """With an ending that says what the image is."""
    path, fitting = PurePosixPath(name), IMAGE_SUFFIXES[media_type]
    if path.suffix.lower() in fitting:
        return name
    is_another = any(path.suffix.lower() in suffixes for suffixes in IMAGE_SUFFIXES.values())
    return (path.stem if is_another else name) + fitting[0]


def portable(name: str) -> str:
    """One that any file system takes, once something is put before it."""
    ending = get_valid_filename(f"_{name}_")[1:-1].encode()[-100:]
    return ending.decode(errors="ignore").rstrip(".") or "file"


def path_in_export(attachment: dict[str, Any]) -> str:
    """The stored file's id keeps equal names apart, and a name such as CON from troubling Windows."""
    return f"files/{PurePosixPath(attachment['file']).name}-{portable(attachment['name'])}"
