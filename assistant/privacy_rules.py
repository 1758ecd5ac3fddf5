"""Providers, models, usage and budgets."""

from collections.abc import Iterator
from decimal import Decimal
from uuid import UUID

from django.db.models import Max, Min, QuerySet
from django.utils.translation import ngettext

from accounts.models import User
from assistant.metering.budgets import as_money
from assistant.models import (
    BILLION,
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
from assistant.tools.runs import TOOL_SERVER
from conversations import redaction
from plumbing.privacy_registry import (
    NOT_PROSE,
    Impersonal,
    ModelCalls,
    Personal,
    emptying,
    register,
)


def _calls(rows: QuerySet[Usage] | QuerySet[Disclosure]) -> Iterator[ModelCalls | str]:
    """From the calls that were really made, not from what is configured."""
    spans = rows.values("provider", "model", "host").annotate(first=Min("created_at"), last=Max("created_at"))
    for span in spans.order_by("host", "model"):
        calls = ModelCalls(**span)
        yield _tool_server(calls) if calls.provider == TOOL_SERVER else calls


def _tool_server(calls: ModelCalls) -> str:
    where = f"at {calls.host}" if calls.host else "a program on this server, which may call other services"
    return (
        f"The tool server “{calls.model}”, {where}, from {calls.first:%Y-%m-%d} to {calls.last:%Y-%m-%d}. "
        "It received what a model wrote for it in conversations that you wrote in."
    )


def _group_members(user: UUID) -> Iterator[str]:
    groups = SavedAssistant.objects.filter(owner=user).exclude(group=None).values("group")
    if people := User.objects.filter(groups__in=groups).exclude(pk=user).distinct().count():
        who = ngettext("%d other person is", "%d other people are", people) % people
        yield f"{who} in the groups that you share assistants with."


def _money(amount: Decimal) -> str:
    return f"{as_money(int(amount * BILLION))} {Defaults.load().currency}"


def _unreadable_keys(model: type[Endpoint | McpServer]) -> str:
    names = ", ".join(sorted(row.name for row in model.objects.all() if row.api_key is None))
    return names and f"Enter these {model._meta.verbose_name_plural}' keys again in the admin: {names}."


register(
    Personal(
        model=Usage,
        name="usage",
        label="Model calls",
        holds="Each call to a model that was made for you, with its cost",
        subject="user",
        exported=(
            *("id", "user", "purpose", "reply", "bytes_before", "provider", "model", "host", "created_at"),
            *("input_tokens", "output_tokens", "estimated", "input_price", "output_price", "cost"),
            *("cache_read_tokens", "cache_write_tokens", "cache_read_price", "cache_write_price"),
        ),
        not_searched=dict.fromkeys(("provider", "model", "host"), NOT_PROSE),
        recipients=lambda user: _calls(Usage.objects.filter(user=user)),
        columns={
            "Time": "created_at",
            "For": "purpose",
            "Model": "model",
            "Provider": "provider",
            "Cost": lambda call: None if call["cost"] is None else _money(Decimal(call["cost"]) / BILLION),
        },
        voids_export=False,
    ),
    Personal(
        model=Disclosure,
        name="disclosures",
        label="Records of who received their words",
        holds="When your words may have gone to an outside tool, or to a model that answered someone else",
        subject="user",
        exported=("id", "user", "call", "provider", "model", "host", "created_at"),
        not_searched=dict.fromkeys(("provider", "model", "host"), NOT_PROSE),
        recipients=lambda user: _calls(Disclosure.objects.filter(user=user)),
        columns={"Time": "created_at", "Model or tool server": "model", "At": "host"},
        voids_export=False,
    ),
    Personal(
        model=Budget,
        name="budget",
        holds="Your monthly budget",
        subject="user",
        exported=("user", "monthly"),
        columns={"Each month": lambda row: "No limit" if row["monthly"] is None else _money(row["monthly"])},
    ),
    Personal(
        model=Reservation,
        name="reservations",
        label="Budget set aside for replies",
        holds="What is set aside from your budget for replies under way",
        subject="user",
        exported=("reply", "user", "amount"),
        stays_behind="Their replies do not go on.",
        columns={},
        voids_export=False,
    ),
    Personal(
        model=ToolRun,
        name="tool_runs",
        label="Tool calls",
        holds="Each call to a tool that was made for you, and how it went",
        subject="reply__author",
        exported=("id", "reply", "tool", "arguments", "epoch", "result", "started_at", "finished_at"),
        searched=("arguments", "result"),
        not_searched={"tool": NOT_PROSE},
        part_of="reply",
        is_text=redaction.is_text,
        columns={},
    ),
    Personal(
        model=Preferences,
        name="preferences",
        holds="Your instructions to models, and whether they may recall your conversations",
        subject="user",
        exported=("user", "instructions", "recall"),
        erase_row=emptying("instructions"),  # deleting the row would turn recall back on
        columns={"Your instructions": "instructions", "Models may search your conversations": "recall"},
    ),
    Personal(
        model=SavedAssistant,
        name="assistants",
        holds="The assistants that you saved",
        subject="owner",
        exported=("id", "owner", "name", "instructions", "model", "group", "created_at"),
        related=("group__name",),
        searched=("name", "instructions"),
        not_searched={"model": NOT_PROSE},
        columns={
            "Name": "name",
            "Instructions": "instructions",
            "Shared with": "group__name",
            "Made": "created_at",
        },
        recipients=_group_members,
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
)
