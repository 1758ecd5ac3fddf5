"""The system prompt is put together from sources, which features register."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from uuid import UUID

from django.core.exceptions import ImproperlyConfigured

from assistant.catalog.available import AvailableModel
from assistant.metering import usage
from conversations.models import Message
from conversations.sources.references import Source
from providers.base import ProviderError
from providers.prompt import size_of


@dataclass(frozen=True)
class PromptText:
    text: str
    author: UUID | None = None  # the user who wrote it, whose export must name the provider that got it
    source: Source | None = None  # for the warning before sharing, and to mark the reply once it is deleted


PromptSource = Callable[[Message, AvailableModel], PromptText | None]

_sources: dict[int, PromptSource] = {}


def register(source: PromptSource, *, order: int) -> None:
    """The lowest order comes first. A source runs off the loop for each step, and may read the database."""
    if _sources.setdefault(order, source) is not source:
        raise ImproperlyConfigured(f"Two prompt sources have the order {order}.")


def system_prompt(reply: Message, model: AvailableModel) -> list[PromptText]:
    found = (_sources[order](reply, model) for order in sorted(_sources))
    pieces = [replace(piece, text=piece.text.strip()) for piece in found if piece and piece.text.strip()]
    _check_room(sum(size_of(piece.text) for piece in pieces if piece.author), model)
    return pieces


def _check_room(size: int, model: AvailableModel) -> None:
    """Otherwise the message would get the blame for not fitting."""
    if model.context_tokens and usage.estimate(size) > model.context_tokens // 2:
        raise ProviderError(
            "instructions_too_long",
            "The instructions take over half of this model's context. Shorten them, or pick another model.",
        )
