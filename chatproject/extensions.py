"""The operator's own code, as the settings name it."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.tools import registry
from assistant.turn import middleware
from providers.base import Provider


def check() -> None:
    """So that a wrong name stops start-up, and not the first reply."""
    registry.enabled()
    middleware.configured()
    for path in settings.PROVIDERS.values():
        if not path.startswith("providers."):  # ours are imported only when they are used
            _check_provider(path)


def _check_provider(path: str) -> None:
    try:
        found = import_string(path)
    except ImportError as error:
        raise ImproperlyConfigured(f"STEADYCHAT_PROVIDERS names what cannot be imported: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Provider)):
        raise ImproperlyConfigured(f"STEADYCHAT_PROVIDERS names {path}, which is no subclass of Provider.")
