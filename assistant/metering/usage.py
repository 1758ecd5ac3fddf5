"""Usage: one row for each call to a provider, written before the call and settled once."""

import math
from collections.abc import Set
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from assistant.catalog.available import AvailableModel
from assistant.catalog.prices import FREE, Prices
from assistant.metering import budgets
from assistant.models import Disclosure, Usage
from providers.events import TokenCount
from providers.prompt import Request, size_of
from streams.models import StreamSession

BYTES_PER_TOKEN = 4  # of UTF-8, which holds across scripts better than characters do
ABANDONED_AFTER = timedelta(minutes=5)


def estimate(size: int) -> int:
    return math.ceil(size / BYTES_PER_TOKEN)


def size_written(parts: list[dict[str, Any]]) -> int:
    """Of what a model wrote."""
    return sum(
        size_of(part.get("text") or part.get("rawInput") or str(part.get("input") or "")) for part in parts
    )


@transaction.atomic
def open_call(
    call: UUID, user: UUID, model: AvailableModel, request: Request, authors: Set[UUID], **fields: Any
) -> None:
    """Safe to repeat. `authors` are those whose words the request holds."""
    recipient = {"provider": model.provider_name, "model": model.provider.label, "host": model.provider.host}
    prices = {f"{name}_price": price for name, price in asdict(model.prices or FREE).items()}
    row = Usage(pk=call, user_id=user, input_tokens=estimate(request.size), **recipient, **prices, **fields)
    Usage.objects.bulk_create([row], ignore_conflicts=True)
    others = User.objects.filter(pk__in=authors - {user}).values_list("pk", flat=True)
    disclosures = [Disclosure(user_id=other, call=call, **recipient) for other in others]
    Disclosure.objects.bulk_create(disclosures, ignore_conflicts=True)


@transaction.atomic
def forget_call(call: UUID) -> None:
    """It never left, so it cost nothing and told nobody anything."""
    for row in Usage.objects.filter(pk=call, cost=None):
        budgets.release(row.reply_id or row.pk)
        row.delete()
    Disclosure.objects.filter(call=call).delete()


def count_call(call: UUID, count: TokenCount, *, exact: bool) -> None:
    """A count that comes after the settlement, from a worker that was fenced, changes nothing."""
    counted = {f"{name}_tokens": tokens for name, tokens in asdict(count).items()}
    Usage.objects.filter(pk=call, cost=None).update(**counted, estimated=not exact)


@transaction.atomic
def settle_call(call: UUID, size: int = 0) -> None:
    for row in Usage.objects.select_for_update(no_key=True).filter(pk=call):
        _settle(row, size)


def _settle(row: Usage, size: int) -> None:
    """Fixes the call's cost, once, estimating from its `size` what the provider did not count."""
    if row.cost is None:
        if row.estimated:
            row.output_tokens = max(row.output_tokens, estimate(size))
        prices = Prices(row.input_price, row.output_price, row.cache_read_price, row.cache_write_price)
        count = TokenCount(row.input_tokens, row.output_tokens, row.cache_read_tokens, row.cache_write_tokens)
        row.cost = prices.cost(count)
        row.save()
        if prices.input or prices.output:
            budgets.release(row.reply_id or row.pk)


@transaction.atomic(savepoint=False)
def settle_reply(reply: UUID, parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Settles each of the reply's calls so far, and returns their total."""
    calls = Usage.objects.select_for_update(no_key=True).filter(reply=reply)
    rows, end = list(calls.order_by("-bytes_before", "-created_at")), size_written(parts)
    for row in rows:
        _settle(row, end - row.bytes_before)
        end = row.bytes_before
    total = {
        "inputTokens": sum(row.input_tokens for row in rows),
        "outputTokens": sum(row.output_tokens for row in rows),
    }
    return total | ({"estimated": True} if any(row.estimated for row in rows) else {})


def settle_abandoned() -> None:
    """A worker's job, for calls that no ending settled."""
    unsettled = Usage.objects.filter(cost=None, created_at__lt=timezone.now() - ABANDONED_AFTER)
    live = StreamSession.objects.unfinished().values("pk")
    for call in unsettled.exclude(reply__in=live).values_list("pk", flat=True):
        settle_call(call)
