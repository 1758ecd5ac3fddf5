"""Reads the operator's settings. A wrong one stops start-up with a sentence that names it."""

import contextlib
import difflib
import importlib.util
import math
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from extraction.decoding import decode

FILE_BYTES = 2**20
IMAGE_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}

PREFIX = "STEADYCHAT_"
known: set[str] = set()

if Path(".env").is_file():
    try:
        environ.Env.read_env(".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ImproperlyConfigured("The .env file cannot be read: save it as UTF-8.") from None


def text(name: str, default: str = "") -> str:
    known.add(name)
    return os.environ.get(name, "").strip() or default


def unknown() -> list[str]:
    """Variables that seem to be meant for us, and that no setting reads."""
    return sorted(name for name in os.environ.keys() - known if re.match("(?i)stea?d\\w*?c\\w*t_", name))


def refuse_misspellings() -> None:
    """Only near misses: Kubernetes, for one, sets STEADYCHAT_PORT for a service of that name."""
    by_ending = {name.removeprefix(PREFIX): name for name in known}
    for name in unknown():
        ending = name.upper().partition("T_")[2]
        for meant in difflib.get_close_matches(ending, by_ending, n=1, cutoff=0.8):
            raise ImproperlyConfigured(f"{name} is not a setting: rename it to {by_ending[meant]}.")


def number(name: str, default: float, *, least: float) -> float:
    with contextlib.suppress(ValueError):
        if least <= (value := float(text(name, str(default)))) < math.inf:
            return value
    raise ImproperlyConfigured(f"{name} must be a number, {least:g} or more.")


def count(name: str, default: int, *, least: int = 1, most: int = 10**9) -> int:
    if (value := number(name, default, least=least)) != int(value) or value > most:
        raise ImproperlyConfigured(f"{name} must be a whole number, at most {most:,}.")
    return int(value)


def flag(name: str, *, default: bool) -> bool:
    value = text(name, str(default)).lower()
    if value not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ImproperlyConfigured(f"{name} must be true or false.")
    return value in ("true", "yes", "on", "1")


def choice(name: str, choices: Sequence[str]) -> str:
    """The first is the default."""
    if (value := text(name, choices[0]).lower()) not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}.")
    return value


def names(name: str, default: Collection[str] = ()) -> list[str]:
    """Separated by commas. `none` is the empty list."""
    given = text(name).replace(",", " ").split() or default
    return [each for each in given if each != "none"]


def pairs(name: str) -> dict[str, str]:
    found = [re.fullmatch(r"([\w-]+)=([\w.]+)", each) for each in names(name)]
    if not all(found):
        raise ImproperlyConfigured(f"{name} must have the form NAME=dotted.path,NAME=dotted.path.")
    return {each[1]: each[2] for each in found if each}


def apps(name: str) -> list[str]:
    for app in names(name):
        if not ((package := app.partition(".")[0]) and importlib.util.find_spec(package)):
            raise ImproperlyConfigured(f"{name} names {app}, which is not installed.")
    return names(name)


def url(name: str, schemes: Collection[str], default: str = "") -> str:
    value = text(name, default)
    with contextlib.suppress(ValueError):
        parts = urlsplit(value)
        if not value or (parts.scheme in schemes and parts.port != 0 and (parts.netloc or parts.path)):
            return value
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be a URL that begins with {starts}.")


def origin(name: str) -> str:
    """As a browser would spell it."""
    if not (value := url(name, ("http", "https")).lower().rstrip("/")):
        return ""
    if not re.fullmatch(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?", value):
        raise ImproperlyConfigured(
            f"{name} must be a host's address in ASCII, with no path, such as https://chat.example.org."
        )
    return value.removesuffix(":443" if value.startswith("https:") else ":80")


def origins(name: str) -> list[str]:
    given = [each.lower().rstrip("/") for each in names(name)]
    if not all(re.fullmatch("https?://[^/*?#]+", each) for each in given):
        raise ImproperlyConfigured(f"{name} must be a list of origins, such as https://app.example.org.")
    return given


def provider_access(vendor: str, default_url: str) -> dict[str, str]:
    base_url = url(f"{vendor}_BASE_URL", ("http", "https"), default_url)
    return {"base_url": base_url, "api_key": text(f"{vendor}_API_KEY")}


def model(name: str, default: str, providers: Collection[str]) -> str:
    provider, _, model_name = (value := text(name, default)).partition(":")
    if provider not in providers or not model_name:
        forms = " or ".join(f"{each}:NAME" for each in providers)
        raise ImproperlyConfigured(f"{name} must have the form {forms}.")
    return value


def _file(name: str) -> bytes:
    try:
        with Path(text(name)).expanduser().open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise ImproperlyConfigured(f"{name} ({text(name)}) cannot be read: {error.strerror}.") from None
    if len(content) > FILE_BYTES:
        raise ImproperlyConfigured(f"{name} ({text(name)}) is over {FILE_BYTES // 2**20} MiB.")
    return content


def file_text(name: str) -> str:
    """The text of the file that the setting names."""
    if not text(name):
        return ""
    if (found := decode(_file(name))) is None:
        raise ImproperlyConfigured(f"{name} ({text(name)}) is not a text file: save it as UTF-8.")
    return found.text.strip()


def image(name: str) -> tuple[str, bytes] | None:
    """The media type and the bytes of the file that the setting names."""
    if not text(name):
        return None
    if (kind := IMAGE_TYPES.get(Path(text(name)).suffix.lower())) is None:
        raise ImproperlyConfigured(f"{name} must name a file that ends in {' or '.join(IMAGE_TYPES)}.")
    return kind, _file(name)
