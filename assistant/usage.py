"""Counts tokens, one row for each call to a provider."""

import math
from collections.abc import Set
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import User
from assistant.models import Disclosure, Usage
from assistant.providers.base import Provider, Request, TokenCount
from conversations.models import Message

CHARACTERS_PER_TOKEN = 4


def estimate(characters: int) -> int:
    return math.ceil(characters / CHARACTERS_PER_TOKEN)


@transaction.atomic
def open_call(call: UUID, reply: Message, provider: Provider, request: Request, authors: Set[UUID]) -> None:
    """Safe to repeat. `authors` are those whose words the request holds."""
    recipient = _recipient(provider)
    row = Usage(
        pk=call, user_id=reply.author_id, reply=reply, input_tokens=_estimate_input(request), **recipient
    )
    Usage.objects.bulk_create([row], ignore_conflicts=True)
    others = User.objects.filter(pk__in=authors - {reply.author_id}).values_list("pk", flat=True)
    disclosures = [Disclosure(user_id=user, call=call, **recipient) for user in others]
    Disclosure.objects.bulk_create(disclosures, ignore_conflicts=True)


def open_side_call(call: UUID, user: UUID, provider: Provider, request: Request) -> None:
    """A call that is part of no reply, such as for a title."""
    tokens = {"input_tokens": _estimate_input(request), "output_tokens": 0}
    Usage.objects.create(pk=call, user_id=user, **tokens, **_recipient(provider))


def _recipient(provider: Provider) -> dict[str, str]:
    return {"provider": provider.name, "model": provider.label, "host": provider.host}


def _estimate_input(request: Request) -> int:
    return estimate(len(request.prefill) + sum(len(message.text) for message in request.messages))


@transaction.atomic
def forget_call(call: UUID) -> None:
    """It never left, so it cost nothing and told nobody anything."""
    Usage.objects.filter(pk=call).delete()
    Disclosure.objects.filter(call=call).delete()


def close_call(call: UUID, count: TokenCount) -> None:
    Usage.objects.filter(pk=call).update(
        input_tokens=count.input, output_tokens=count.output, estimated=False
    )


def settle(reply: UUID, parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Estimates what no provider counted, from the text that is left over, and returns the reply's total."""
    calls = list(Usage.objects.filter(reply=reply).order_by("created_at"))
    characters = sum(len(part["text"]) for part in parts if part["type"] in ("text", "reasoning"))
    uncounted = max(estimate(characters) - sum(call.output_tokens or 0 for call in calls), 0)
    for call in calls:
        if call.output_tokens is None:
            call.output_tokens, uncounted = uncounted, 0
            call.save(update_fields=["output_tokens"])
    total = {
        "inputTokens": sum(call.input_tokens for call in calls),
        "outputTokens": sum(call.output_tokens or 0 for call in calls),
    }
    return total | ({"estimated": True} if any(call.estimated for call in calls) else {})
