"""The data folder and the secret key, each made if it is missing."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from chatproject import environment as env


def home() -> Path:
    folder = (
        Path(env.text("STEADYCHAT_HOME") or platformdirs.user_data_dir("steadychat")).expanduser().absolute()
    )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"STEADYCHAT_HOME ({folder}) cannot be made: {error.strerror}.") from None
    return folder


def secret_key(home: Path) -> str:
    if given := env.text("STEADYCHAT_SECRET_KEY"):
        return given
    path = home / "secret_key"
    try:
        if not path.exists():
            _generate(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The secret key ({path}) cannot be read or made: {error.strerror}."
        ) from None


def _generate(path: Path) -> None:
    """Linked into place when whole, so that of processes that start together exactly one wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, contextlib.suppress(FileExistsError):
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        path.hardlink_to(draft.name)
