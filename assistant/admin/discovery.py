"""Asks a provider which models it has, and adds the chosen ones."""

import asyncio
from collections.abc import Iterable

from asgiref.sync import async_to_sync

from assistant.catalog import available
from assistant.models import ChatModel, Endpoint
from plumbing.database import release_connection
from providers.base import Provider, ProviderError

PATIENCE_SECONDS = 15.0
MOST_NAMES = 900  # each is a field of a form, and Django takes 1,000
NAME_LENGTH = ChatModel._meta.get_field("name").max_length or 0


def offered_by(endpoint: Endpoint) -> list[str]:
    available.check_key(endpoint)
    release_connection()
    return _usable(async_to_sync(_ask)(available.connect(endpoint)))


async def _ask(provider: Provider) -> list[str]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await provider.list_models()
    except TimeoutError:
        message = f"The provider did not answer within {PATIENCE_SECONDS:g} seconds."
        raise ProviderError("provider_unreachable", message) from None


def _usable(names: Iterable[str]) -> list[str]:
    """Those that a model's own form would store unchanged, and in which no character was replaced."""
    plain = (name for name in names if name.isprintable() and name == name.strip() and "\ufffd" not in name)
    return sorted({name for name in plain if 0 < len(name) <= NAME_LENGTH})


def new_among(names: Iterable[str], endpoint: Endpoint) -> list[str]:
    known = set(endpoint.chat_models.values_list("name", flat=True))
    return [name for name in _usable(names) if name not in known]


def add(names: Iterable[str], endpoint: Endpoint) -> list[ChatModel]:
    """Disabled, so that nobody uses one before it has prices."""
    outcomes = [
        endpoint.chat_models.get_or_create(name=name, defaults={"enabled": False}) for name in _usable(names)
    ]
    return [model for model, created in outcomes if created]
