"""The models on offer: those in the admin, the one in the settings, and the assistants saved on them."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.utils.module_loading import import_string
from rest_framework.exceptions import ValidationError

from accounts.models import User
from assistant.instructions.access import visible_assistants
from assistant.models import BILLION, ChatModel, Defaults, Endpoint, SavedAssistant
from assistant.providers.base import Options, Provider, ProviderError

IN_ADMIN = "admin"  # in place of a protocol, in the reference to a ChatModel
ASSISTANT = "assistant"  # likewise; the assistant's key follows, and then its model's reference


@dataclass(frozen=True)
class Prices:
    """For a million tokens."""

    input: Decimal = Decimal(0)
    output: Decimal = Decimal(0)

    def cost(self, input_tokens: int, output_tokens: int) -> int:
        return math.ceil((self.input * input_tokens + self.output * output_tokens) * BILLION / 10**6)


@dataclass(frozen=True, kw_only=True)
class Offer:
    id: str  # what clients call it; never a path of the server
    reference: str  # what a reply stores, which no renaming can point at another provider
    label: str
    provider: Provider
    prices: Prices = Prices()
    context_tokens: int | None = None
    sees_images: bool = False
    calls_tools: bool = False
    assistant: UUID | None = None  # whose instructions come with the model

    @property
    def is_free(self) -> bool:
        return self.prices == Prices()

    @property
    def prompt_tokens(self) -> int | None:
        """What the context leaves once the answer has its room. None if nobody has said how large it is."""
        if not self.context_tokens:
            return None
        answer = self.provider.options.max_output_tokens or self.context_tokens // 4
        return self.context_tokens - min(answer, self.context_tokens // 2)

    def as_json(self) -> dict[str, object]:
        abilities = {"sees_images": self.sees_images, "calls_tools": self.calls_tools}
        kind = {"embedded": self.provider.name == "local", "assistant": self.assistant is not None}
        return {"id": self.id, "label": self.label, **kind, **abilities}


def offers_for(user: User) -> list[Offer]:
    """The user's models, and then the assistants that run on one of those."""
    models = models_for(user)
    saved = visible_assistants(user.pk).only("name", "model").order_by("created_at")
    return models + [
        replace(_with_assistant(model, assistant.pk), label=assistant.name)
        for assistant in sorted(saved, key=lambda each: each.name.casefold())
        if (model := model_of(assistant, models))
    ]


def model_of(assistant: SavedAssistant, models: list[Offer]) -> Offer | None:
    """Among a user's own `models`, so that an assistant never grants one."""
    return next((model for model in models if assistant.model in ("", model.reference)), None)


def models_for(user: User) -> list[Offer]:
    """Never empty. The first is the user's default."""
    allowed = ChatModel.objects.filter(Q(for_everyone=True) | Q(groups__in=user.groups.all()), enabled=True)
    models = list(allowed.select_related("endpoint").distinct())
    default = Defaults.load().default_model_id if models else None
    models.sort(key=lambda model: (model.pk != default, str(model)))
    offers = [_from_admin(model) for model in models]
    fallback = _from_settings(settings.MODEL)
    if offers and (not settings.MODEL_IS_SET or fallback.id in [offer.id for offer in offers]):
        return offers
    return [*offers, fallback] if default in [model.pk for model in models] else [fallback, *offers]


def choose(user: User, wanted: str | None, usual: str = "") -> Offer:
    """The `wanted` model. Without one, the `usual` one if this user may have it, or else their default."""
    offers = offers_for(user) if (wanted or usual).startswith(f"{ASSISTANT}:") else models_for(user)
    for offer in offers:
        if (wanted or usual) in (offer.id, offer.reference):
            return offer
    if wanted:
        raise ValidationError({"model": "This model is not on offer to you. Pick another."})
    return offers[0]


def find(reference: str) -> Offer:
    kind, _, key = reference.partition(":")
    if kind == ASSISTANT:
        assistant, _, underlying = key.partition(":")
        return _with_assistant(find(underlying), UUID(assistant))
    if kind != IN_ADMIN and kind in settings.PROVIDERS:
        return _from_settings(reference)
    model = (
        ChatModel.objects.select_related("endpoint").filter(pk=key, enabled=True).first()
        if kind == IN_ADMIN
        else None
    )
    if model is None:
        raise ProviderError("unknown_model", "This model is no longer on offer. Pick another.")
    check_key(model.endpoint)
    return _from_admin(model)


def check_key(endpoint: Endpoint) -> None:
    if endpoint.api_key is None:
        message = (
            "The provider's key was stored under another secret key. An administrator has to enter it again."
        )
        raise ProviderError("provider_settings", message)


def connect(endpoint: Endpoint, model: str = "", **options: Any) -> Provider:
    access = Options(base_url=endpoint.base_url, api_key=endpoint.api_key or "", **options)
    return _provider(endpoint.protocol, model, access)


def _provider(protocol: str, model: str, options: Options) -> Provider:
    provider: Provider = import_string(settings.PROVIDERS[protocol])(model, options)
    return provider


def _with_assistant(model: Offer, assistant: UUID) -> Offer:
    name = f"{ASSISTANT}:{assistant}"
    return replace(model, id=name, reference=f"{name}:{model.reference}", assistant=assistant)


def _from_settings(reference: str) -> Offer:
    protocol, _, model = reference.partition(":")
    access: dict[str, Any] = settings.PROVIDER_ACCESS.get(protocol, {})
    provider = _provider(protocol, model, Options(**access))
    return Offer(
        id=f"{protocol}:{provider.label}",
        reference=reference,
        label=provider.label,
        provider=provider,
        sees_images=provider.sees_images,
        calls_tools=provider.calls_tools,
    )


def _from_admin(model: ChatModel) -> Offer:
    provider = connect(
        model.endpoint,
        model.name,
        temperature=model.temperature,
        reasoning_effort=model.reasoning_effort or None,
        max_output_tokens=model.max_output_tokens,
        prefill=model.prefill,
        starts_in_reasoning=model.starts_in_reasoning,
    )
    return Offer(
        id=str(model),
        reference=f"{IN_ADMIN}:{model.pk}",
        label=model.label or model.name,
        provider=provider,
        prices=Prices(model.input_price, model.output_price),
        context_tokens=model.context_tokens,
        sees_images=model.sees_images,
        calls_tools=model.calls_tools,
    )
