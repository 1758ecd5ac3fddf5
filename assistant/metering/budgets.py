"""What a user may spend in a calendar month, in UTC. Each call reserves its cost before it is made."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.db.models import Sum
from django.utils import timezone

from accounts.models import User
from assistant.catalog.available import AvailableModel
from assistant.metering.prompt_tokens import most_tokens
from assistant.models import BILLION, Budget, Defaults, Reservation, Usage
from plumbing import database
from plumbing.errors import DomainError, TooMany
from providers.prompt import Request

SHORTEST_ANSWER_TOKENS = 256  # a call that cannot pay for this much is not made
USUAL_ANSWER_TOKENS = 32_000  # the limit for a model without its own, where a budget is short
LONGEST_ANSWER_TOKENS = 128_000  # no model writes more, so whoever can pay for this needs no limit
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class BudgetStatus:
    """Amounts are in billionths."""

    budget: int | None
    spent: int
    reserved: int
    currency: str
    resets_at: datetime

    @property
    def left(self) -> int:
        return (self.budget or 0) - self.spent


@dataclass(frozen=True)
class Allowance:
    """The most tokens that an answer may have, where a budget cannot pay for the model's longest."""

    tokens: int
    is_all_that_is_left: bool


class OverBudget(TooMany):
    def __init__(self, status: BudgetStatus, needed: int) -> None:
        budget = f"Your monthly budget of {as_money(status.budget or 0)} {status.currency}"
        short = f"has {as_money(status.left)} left, and this could cost up to {as_money(needed)}"
        resets = f"It resets on {status.resets_at:%Y-%m-%d} at 00:00 UTC."
        super().__init__(f"{budget} {short if status.left > 0 else 'is used up'}. {resets}")
        self.retry_after = (status.resets_at - timezone.now()).total_seconds()
        self.code = "over_budget"


class HeldByOtherCalls(DomainError):
    """The budget could pay for this call, but the user's calls under way have reserved too much of it."""

    def __init__(self, reserved: int) -> None:
        super().__init__("over_budget", "The rest of your budget is reserved for other replies under way.")
        self.reserved = reserved


class RanOut(DomainError):
    def __init__(self) -> None:
        super().__init__("over_budget", "The answer was cut off here, to keep it within your monthly budget.")


def as_money(billionths: int) -> str:
    """Two decimal places, or up to four where they matter."""
    exact = f"{Decimal(billionths) / BILLION:.4f}"
    return exact[:-2] + exact[-2:].rstrip("0")


def month_of(moment: datetime) -> tuple[datetime, datetime]:
    start = moment.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return start, (start + timedelta(days=32)).replace(day=1)


def status_of(user: UUID) -> BudgetStatus:
    defaults = Defaults.load()
    start, end = month_of(timezone.now())
    # In this order, an ending that falls between the two is counted twice rather than not at all.
    reserved = Reservation.objects.filter(user=user).aggregate(total=Sum("amount"))["total"]
    spent = Usage.objects.filter(user=user, created_at__gte=start).aggregate(total=Sum("cost"))["total"]
    return BudgetStatus(
        Budget.limit_of(user, defaults), int(spent or 0), int(reserved or 0), defaults.currency, end
    )


def check_affordable(user: UUID, model: AvailableModel, request: Request, further_bytes: int = 0) -> None:
    """For a quick refusal. What replies under way have reserved may be free again by the time of the call."""
    if model.costs_money and Budget.limit_of(user) is not None:
        status, needed = status_of(user), _least(model, most_tokens(model, request) + further_bytes)
        if status.left < needed:
            raise OverBudget(status, needed)


def lock(user: UUID) -> None:
    """Makes the user's calls reserve one at a time, so that no two spend the same remainder."""
    User.objects.select_for_update(no_key=True).filter(pk=user).first()


def reserve(key: UUID, user: UUID, model: AvailableModel, request: Request) -> Allowance | None:
    """Sets aside the most that a call can cost, in place of what this key had. Take `lock` first."""
    assert model.prices
    release(key)
    status, prompt = status_of(user), most_tokens(model, request)
    if status.left < (needed := _least(model, prompt)):
        raise OverBudget(status, needed)
    own_limit = model.provider.options.max_output_tokens
    available = status.left - status.reserved
    amount, allowance = model.prices.most(prompt, own_limit or LONGEST_ANSWER_TOKENS), None
    if amount > available:
        usual = own_limit or USUAL_ANSWER_TOKENS
        affordable = (status.left - model.prices.most(prompt, 0)) // max(model.prices.most(0, 1), 1)
        allowance = Allowance(min(usual, affordable), is_all_that_is_left=affordable < usual)
        amount = model.prices.most(prompt, allowance.tokens)
    if amount > available:
        raise HeldByOtherCalls(status.reserved)
    Reservation.objects.create(reply=key, user_id=user, amount=amount)
    return allowance


async def wait_for_release(user: UUID, held: HeldByOtherCalls) -> None:
    """Until one of those calls has ended. They may run in other processes, so this polls."""
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if (await database.reads.run_with_retry(status_of, user)).reserved != held.reserved:
            return


def _least(model: AvailableModel, prompt_tokens: int) -> int:
    assert model.prices
    answer = min(model.provider.options.max_output_tokens or SHORTEST_ANSWER_TOKENS, SHORTEST_ANSWER_TOKENS)
    return model.prices.most(prompt_tokens, answer)


def release(key: UUID) -> None:
    Reservation.objects.filter(reply=key).delete()


def release_orphans() -> None:
    """A worker's job, for reservations whose call is over, or whose reply was deleted."""
    unsettled = Usage.objects.filter(cost=None)
    of_replies = unsettled.filter(reply__isnull=False, reply__session__ended_at=None).values("reply")
    Reservation.objects.exclude(reply__in=of_replies).exclude(reply__in=unsettled.values("pk")).delete()
