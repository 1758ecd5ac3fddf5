"""Usage, added up. A call counts once it is settled, on the day in UTC when it began."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

from django.db.models import Case, Count, Expression, F, Q, QuerySet, Sum, Value, When
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts import restriction
from assistant.metering import budgets
from assistant.models import BILLION, Usage

DAY = timedelta(days=1)
RESTRICTED = "(restricted accounts)"  # no username has brackets
SHOWN_USER = Case(When(restriction.withheld("user"), then=Value(RESTRICTED)), default=F("user__username"))
NO_PROVIDER = Value("")


def exact(billionths: int) -> str:
    return f"{Decimal(billionths) / BILLION:.9f}"


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @classmethod
    def month_of(cls, day: date) -> "Period":
        start, end = budgets.month_of(datetime.combine(day, time.min, UTC))
        return cls(start.date(), end.date() - DAY)

    def days(self) -> list[date]:
        return [self.first + DAY * offset for offset in range((self.last - self.first).days + 1)]

    def calls(self) -> QuerySet[Usage]:
        span = datetime.combine(self.first, time.min, UTC), datetime.combine(self.last, time.max, UTC)
        return Usage.objects.filter(created_at__range=span, cost__isnull=False)


@dataclass(frozen=True)
class Line:
    """The sum of some calls."""

    name: str
    calls: int = 0
    estimated_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: int = 0
    provider: str = field(default="", kw_only=True)  # of a model, since two may have models of one name

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def money(self) -> str:
        return budgets.as_money(self.cost)


def total_of(lines: Iterable[Line], name: str = "") -> Line:
    figures = ((n.calls, n.estimated_calls, n.input_tokens, n.output_tokens, n.cost) for n in lines)
    return Line(name, *map(sum, zip(*figures, strict=True)))


def by_day(period: Period) -> list[Line]:
    """Quiet days too."""
    busy = {line.name: line for line in _lines(period.calls(), TruncDate("created_at", tzinfo=UTC))}
    return [busy.get(day, Line(day)) for day in map(str, period.days())]


def by_user(calls: QuerySet[Usage]) -> list[Line]:
    return _lines(calls, SHOWN_USER)


def by_model(calls: QuerySet[Usage]) -> list[Line]:
    return _lines(calls, F("model"), F("provider"))


def _lines(
    calls: QuerySet[Usage], name: Expression | F, provider: Expression | F = NO_PROVIDER
) -> list[Line]:
    """The dearest first."""
    sums = calls.values(name=name, source=provider).annotate(
        all=Count("pk"),
        guessed=Count("pk", filter=Q(estimated=True)),
        read=Sum("input_tokens"),
        written=Sum("output_tokens"),
        spent=Sum("cost"),
    )
    rows = sums.values_list("name", "source", "all", "guessed", "read", "written", "spent")
    lines = [Line(str(label), *map(int, figures), provider=source) for label, source, *figures in rows]
    return sorted(lines, key=lambda line: (-line.cost, -line.tokens, line.name))


@dataclass(frozen=True)
class Statement:
    """One user's month so far."""

    status: budgets.BudgetStatus
    models: list[Line]

    @property
    def total(self) -> Line:
        return total_of(self.models)

    @property
    def budget(self) -> str | None:
        return None if self.status.budget is None else budgets.as_money(self.status.budget)

    @property
    def involves_money(self) -> bool:
        return self.status.budget is not None or self.total.cost > 0

    @property
    def is_used_up(self) -> bool:
        return self.status.budget is not None and self.status.spent >= self.status.budget

    @property
    def percent_spent(self) -> int:
        return min(100 * self.status.spent // self.status.budget, 100) if self.status.budget else 100


def statement_of(user: UUID) -> Statement:
    calls = Period.month_of(timezone.now().date()).calls().filter(user=user)
    return Statement(budgets.status_of(user), by_model(calls))
