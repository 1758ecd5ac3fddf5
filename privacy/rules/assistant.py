"""Providers, models, usage and budgets."""

from assistant.models import (
    Budget,
    ChatModel,
    Defaults,
    Disclosure,
    Endpoint,
    McpServer,
    Preferences,
    ProviderFailure,
    Reservation,
    SavedAssistant,
    ToolRun,
    Usage,
)
from plumbing.privacy_registry import Impersonal, Personal


def _unreadable_keys(model: type[Endpoint | McpServer]) -> str:
    names = ", ".join(sorted(row.name for row in model.objects.all() if row.api_key is None))
    return names and f"Enter these {model._meta.verbose_name_plural}' keys again in the admin: {names}."


RULES = [
    Personal(
        model=Usage,
        name="usage",
        holds="Each call to a model that was made for you, with its cost in billionths",
        subject="user",
        exported=(
            *("id", "user", "purpose", "reply", "bytes_before", "provider", "model", "host", "created_at"),
            *("input_tokens", "output_tokens", "estimated", "input_price", "output_price", "cost"),
            *("cache_read_tokens", "cache_write_tokens", "cache_read_price", "cache_write_price"),
        ),
    ),
    Personal(
        model=Disclosure,
        name="disclosures",
        holds="Calls that may have carried your words to a tool server, or to a model for other people",
        subject="user",
        exported=("id", "user", "call", "provider", "model", "host", "created_at"),
    ),
    Personal(
        model=Budget, name="budget", holds="Your monthly budget", subject="user", exported=("user", "monthly")
    ),
    Personal(
        model=Reservation,
        name="reservations",
        holds="What is set aside from your budget for replies under way, in billionths",
        subject="user",
        exported=("reply", "user", "amount"),
        stays_behind="Their replies do not go on.",
    ),
    Personal(
        model=ToolRun,
        name="tool_runs",
        holds="Each call to a tool that was made for you, and how it went",
        subject="reply__author",
        exported=("id", "reply", "tool", "arguments", "epoch", "result", "started_at", "finished_at"),
    ),
    Personal(
        model=Preferences,
        name="preferences",
        holds="Your instructions to models, and whether they may recall your conversations",
        subject="user",
        exported=("user", "instructions", "recall"),
    ),
    Personal(
        model=SavedAssistant,
        name="assistants",
        holds="The assistants that you saved",
        subject="owner",
        exported=("id", "owner", "name", "instructions", "model", "group", "created_at"),
        related=("group__name",),
    ),
    Impersonal(
        model=Endpoint,
        reason="A provider's address, and its key, sealed.",
        on_arrival=lambda: _unreadable_keys(Endpoint),
    ),
    Impersonal(
        model=McpServer,
        reason="A tool server's address and settings, and its key, sealed.",
        on_arrival=lambda: _unreadable_keys(McpServer),
    ),
    Impersonal(model=McpServer.groups.through, reason="Which groups may use a tool server."),
    Impersonal(model=ChatModel, reason="A model's settings and prices."),
    Impersonal(model=ChatModel.groups.through, reason="Which groups may use a model."),
    Impersonal(
        model=ProviderFailure, reason="Which model failed when, and why. It leads to no user or reply."
    ),
    Impersonal(model=Defaults, reason="The operator's settings for everyone."),
]
