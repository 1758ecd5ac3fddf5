"""What a user may spend in a calendar month, in UTC."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone

from accounts.models import User
from assistant import usage
from assistant.catalog import Offer
from assistant.instructions.prompt import system_prompt
from assistant.models import BILLION, Budget, Defaults, Reservation, Usage
from assistant.providers.prompt import size_of
from conversations import tree
from conversations.models import Attachment, Message
from streams.errors import TooMany
from streams.models import StreamSession

USUAL_OUTPUT_TOKENS = 32_000  # for a model with no limit of its own; the most that an adapter asks for


@dataclass(frozen=True)
class Standing:
    """Amounts are in billionths."""

    budget: int | None
    spent: int
    reserved: int
    currency: str
    resets_at: datetime


class OverBudget(TooMany):
    def __init__(self, standing: Standing) -> None:
        limit = standing.budget or 0
        budget = f"Your monthly budget of {as_money(limit)} {standing.currency}"
        resets = f"It resets on {standing.resets_at:%Y-%m-%d} at 00:00 UTC."
        if standing.spent < limit:
            super().__init__(f"{budget} is taken up by replies under way. Try again when they end. {resets}")
        else:
            super().__init__(f"{budget} is used up. {resets}")
            self.retry_after = (standing.resets_at - timezone.now()).total_seconds()
        self.code = "over_budget"


def as_money(billionths: int) -> str:
    """Two decimal places, or up to four where they matter."""
    exact = f"{Decimal(billionths) / BILLION:.4f}"
    return exact[:-2] + exact[-2:].rstrip("0")


def month_of(moment: datetime) -> tuple[datetime, datetime]:
    start = moment.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return start, (start + timedelta(days=32)).replace(day=1)


def standing_of(user: UUID) -> Standing:
    defaults, own = Defaults.load(), Budget.objects.filter(user=user).first()
    budget = own.monthly if own else defaults.monthly_budget
    start, end = month_of(timezone.now())
    # In this order, an ending that falls between the two is counted twice rather than not at all.
    reserved = Reservation.objects.filter(user=user).aggregate(total=Sum("amount"))["total"]
    spent = Usage.objects.filter(user=user, created_at__gte=start).aggregate(total=Sum("cost"))["total"]
    limit = None if budget is None else int(budget * BILLION)
    return Standing(limit, int(spent or 0), int(reserved or 0), defaults.currency, end)


def can_spend(user: UUID, offer: Offer) -> bool:
    if offer.is_free:
        return True
    standing = standing_of(user)
    return standing.budget is None or standing.spent < standing.budget


def check_left(user: UUID, offer: Offer) -> None:
    if not can_spend(user, offer):
        raise OverBudget(standing_of(user))


def reserve(reply: Message, offer: Offer, *, size: int = 0, lent: int = 0) -> None:
    """Sets aside what the reply may cost, or all that remains. The caller holds the user's lock."""
    if offer.is_free:
        return
    standing = standing_of(reply.author_id)
    if standing.budget is None:
        return
    remaining = standing.budget - standing.spent - standing.reserved + lent
    if remaining <= 0:
        raise OverBudget(standing)
    Reservation.objects.create(
        reply=reply.pk, user_id=reply.author_id, amount=min(_most(reply, offer, size), remaining)
    )


@transaction.atomic
def renew(reply: Message, offer: Offer, size: int) -> None:
    """Reserves for a later step of a reply whose parts, tools' results included, have this `size`.

    A sub-agent may use what its callers hold, since they wait for it.
    """
    User.objects.select_for_update(no_key=True).filter(pk=reply.author_id).first()
    if StreamSession.objects.unfinished().filter(pk=reply.pk).locked().exists():  # or nothing would free it
        release(reply.pk)
        callers = Reservation.objects.filter(reply__in=tree.callers_of(reply))
        reserve(reply, offer, size=size, lent=int(callers.aggregate(total=Sum("amount", default=0))["total"]))


def _most(reply: Message, offer: Offer, size: int) -> int:
    prompt = _conversation_tokens(reply) + usage.estimate(size + size_of(system_prompt(reply, offer)[0]))
    output = offer.provider.options.max_output_tokens or USUAL_OUTPUT_TOKENS
    return offer.prices.cost(min(prompt, offer.context_tokens or prompt), output)


def _conversation_tokens(reply: Message) -> int:
    """What a model was last sent of it, and what has been said since, so that no send reads it all."""
    messages = reply.conversation.messages.exclude(pk=reply.pk)  # whose own steps are in `size`
    calls = messages.filter(calls__input_tokens__gt=0).order_by("-position", "-calls__input_tokens")
    position, sent = calls.values_list("position", "calls__input_tokens").first() or (1, 0)
    since = messages.filter(position__gte=position)
    said = since.aggregate(size=Sum(Length("text_key"), default=0))["size"]
    files = Attachment.objects.filter(message__in=since).aggregate(size=Sum(Length("text"), default=0))
    return int(sent + usage.estimate(said + files["size"]))


def release(reply: UUID) -> None:
    Reservation.objects.filter(reply=reply).delete()


def release_orphans() -> None:
    """A worker's job, for reservations whose reply is gone, or ended without settling."""
    Reservation.objects.exclude(reply__in=StreamSession.objects.unfinished().values("pk")).delete()
