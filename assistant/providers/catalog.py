"""From a model's name, `PROVIDER:MODEL`, to the provider that serves it."""

from django.conf import settings
from django.utils.module_loading import import_string
from rest_framework.exceptions import ValidationError

from assistant.providers.base import Provider, ProviderError


def provider_for(name: str) -> Provider:
    kind, _, model = name.partition(":")
    if kind not in settings.PROVIDERS or not model:
        raise ProviderError("unknown_model", "This server has no provider for the model that was asked for.")
    provider: Provider = import_string(settings.PROVIDERS[kind])(model)
    return provider


def public_name(provider: Provider) -> str:
    """Unlike the full name, it never holds a path of the server."""
    return f"{provider.name}:{provider.label}"


def choose(wanted: str | None) -> str:
    """The full name of the model that a client asked for."""
    offered = public_name(provider_for(settings.MODEL))
    if wanted not in (None, offered, settings.MODEL):
        raise ValidationError({"model": f"There is no such model here. The one on offer is {offered}."})
    return str(settings.MODEL)
