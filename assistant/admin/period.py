"""Which days a report covers."""

from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from assistant.metering.reports import DAY, Period

MOST_DAYS = 366


def presets() -> dict[str, Period]:
    today = timezone.now().date()
    return {
        "This month": Period.month_of(today),
        "Last month": Period.month_of(today.replace(day=1) - DAY),
        "Last 30 days": Period(today - 29 * DAY, today),
        "This year": Period(date(today.year, 1, 1), today),
    }


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class PeriodForm(forms.Form):
    first = _day("From")
    last = _day("To")

    def __init__(self, query: QueryDict) -> None:
        super().__init__(vars(Period.month_of(timezone.now().date())) | query.dict())

    def clean(self) -> dict[str, Any]:
        if not self.errors and not 0 <= (self.period.last - self.period.first).days < MOST_DAYS:
            raise forms.ValidationError(f"A period runs forwards, for {MOST_DAYS} days at most.")
        return self.cleaned_data

    @property
    def period(self) -> Period:
        return Period(**self.cleaned_data)
