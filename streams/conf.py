"""What a project tells this app, in its `STREAMS` setting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.utils.module_loading import import_string


@dataclass(frozen=True)
class Options:
    # "app.Model": owns a session, has a UUID key, and takes the fold in `parts` and `metadata`.
    message_model: str
    # async (Pump) -> the `finish` frame, or a Pause. Emits the other frames, or raises DomainError.
    producer: str
    # (set of (user id, stream id)) -> those pairs whose user may watch that stream.
    access: str
    # (set of Credentials) -> those that are still good.
    credentials: str
    # (stream id) -> None. Takes the project's own locks, before a session is locked.
    lock_owner: str | None = None
    # (stream id) -> None. Runs in the transaction in which it begins to wait.
    on_pause: str | None = None
    # (stream id, parts) -> frames that close what is open, ahead of the ending's own. Children end first.
    on_close: str | None = None
    # (session, parts) -> metadata to add. Runs in the finishing transaction.
    on_end: str | None = None

    lease_seconds: float = 5
    max_running: int = 1000  # in one worker
    max_per_user: int = 8
    max_per_lane: int = 16
    max_queued: int = 1000  # in the whole installation
    keep_frames_hours: float = 24


@cache
def options() -> Options:
    given: dict[str, Any] = settings.STREAMS
    return Options(**given)


def hook(name: str) -> Callable[..., Any]:
    """The project's function of that name; one that does nothing if it is optional and not set."""
    path = getattr(options(), name)
    return import_string(path) if path else lambda *_: None


@receiver(setting_changed)
def _forget_options(**_: object) -> None:
    options.cache_clear()
