"""A model that is ready to be called, made from its row in the admin or from STEADYCHAT_MODEL."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from assistant.catalog.prices import FREE, Prices, prices_of
from assistant.models import ChatModel, Endpoint
from conversations.models import model_key
from providers.base import Options, Provider, ProviderError

IN_ADMIN = "admin"  # in place of a protocol, in the reference to a provider's ChatModel
ASSISTANT = "assistant"  # likewise; the assistant's id follows, and then its model's reference
EMBEDDED = "local"


@dataclass(frozen=True, kw_only=True)
class AvailableModel:
    id: str  # what programs call it; it changes when its provider is renamed
    reference: str  # what we store; no renaming can point it at another provider
    label: str
    detail: str  # tells it from another with the same label
    provider: Provider
    provider_name: str  # as reports, exports and the log give it
    endpoint: UUID | None = None
    prices: Prices | None = None  # None if nobody has entered any
    context_tokens: int | None = None
    sees_images: bool = False
    calls_tools: bool = False
    assistant: UUID | None = None  # whose instructions come with the model

    @property
    def key(self) -> str:
        return str(model_key(self.reference))

    @property
    def costs_money(self) -> bool:
        return self.prices not in (None, FREE)

    @property
    def prompt_tokens(self) -> int | None:
        """None if nobody has said how large the context is."""
        return self.room_in(self.context_tokens) if self.context_tokens else None

    def room_in(self, context_tokens: int) -> int:
        """What a context leaves for the prompt once the answer has its room."""
        answer = self.provider.options.max_output_tokens or context_tokens // 4
        return context_tokens - min(answer, context_tokens // 2)

    def with_options(self, **changes: Any) -> "AvailableModel":
        provider = type(self.provider)(self.provider.model, replace(self.provider.options, **changes))
        return replace(self, provider=provider)

    def with_assistant(self, assistant: UUID) -> "AvailableModel":
        name = f"{ASSISTANT}:{assistant}"
        return replace(self, id=name, reference=f"{name}:{self.reference}", assistant=assistant)


def from_row(model: ChatModel) -> AvailableModel:
    """A model without a provider is taken to be the one that STEADYCHAT_MODEL names now."""
    return _from_admin(model, model.endpoint) if model.endpoint else from_settings(settings.MODEL, model)


def from_settings(reference: str, model: ChatModel) -> AvailableModel:
    provider = _configured_provider(reference, **_options(model))
    is_remote = provider.name in settings.PROVIDER_ACCESS
    name = provider.host if is_remote and provider.host else provider.name
    return _available(model, provider, name, id=str(model), reference=reference)


def _from_admin(model: ChatModel, endpoint: Endpoint) -> AvailableModel:
    provider = connect(endpoint, model.name, **_options(model))
    return _available(model, provider, endpoint.name, id=str(model), reference=f"{IN_ADMIN}:{model.pk}")


def _available(
    model: ChatModel, provider: Provider, provider_name: str, *, id: str, reference: str
) -> AvailableModel:
    return AvailableModel(
        id=id,
        reference=reference,
        label=model.label or provider.label,
        detail=provider_name,
        provider=provider,
        provider_name=provider_name,
        endpoint=model.endpoint_id,
        prices=prices_of(model, provider.name),
        context_tokens=model.context_tokens,
        sees_images=model.sees_images,
        calls_tools=model.calls_tools,
    )


def default_row(reference: str) -> ChatModel:
    """Stands for a model from the settings until an administrator saves it, with a price for example."""
    provider = _configured_provider(reference)
    return ChatModel(
        pk=model_key(reference),
        name=f"{reference.partition(':')[0]}:{provider.label}",
        free=provider.name == EMBEDDED,
        sees_images=provider.sees_images,
        calls_tools=provider.calls_tools,
    )


def check_key(endpoint: Endpoint) -> None:
    if endpoint.api_key is None:
        message = (
            "The provider's key was stored under another secret key. An administrator has to enter it again."
        )
        raise ProviderError("provider_settings", message)


def connect(endpoint: Endpoint, model: str = "", **options: Any) -> Provider:
    access = Options(base_url=endpoint.base_url, api_key=endpoint.api_key or "", **options)
    return _provider(endpoint.protocol, model, access)


def _configured_provider(reference: str, **options: Any) -> Provider:
    protocol, _, model = reference.partition(":")
    access: dict[str, Any] = settings.PROVIDER_ACCESS.get(protocol, {})
    return _provider(protocol, model, Options(**access, **options))


def _provider(protocol: str, model: str, options: Options) -> Provider:
    provider: Provider = import_string(settings.PROVIDERS[protocol])(model, options)
    return provider


def _options(model: ChatModel) -> dict[str, Any]:
    return {
        "temperature": model.temperature,
        "reasoning_effort": model.reasoning_effort or None,
        "max_output_tokens": model.max_output_tokens,
        "prefill": model.prefill,
        "starts_in_reasoning": model.starts_in_reasoning,
    }
