"""What both channels show before an erasure, and after it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import username_key
from plumbing.privacy_registry import Personal, personal_rules


class TypedConfirmation(forms.Form):
    confirmation = forms.CharField(
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"})
    )

    def __init__(self, request: HttpRequest, phrase: str) -> None:
        super().__init__(request.POST if "confirmation" in request.POST else None, label_suffix="")
        self.phrase = phrase
        self.fields["confirmation"].label = _("To confirm, type “%(phrase)s”") % {"phrase": phrase}

    def clean_confirmation(self) -> str:
        if username_key(self.cleaned_data["confirmation"]) != username_key(self.phrase):
            raise forms.ValidationError(_("That does not match, so nothing was erased."))
        return self.phrase


@dataclass(frozen=True)
class Line:
    label: str
    count: int
    rule: Personal | None  # a receipt can outlive a rule


def itemise(counts: Mapping[str, int]) -> list[Line]:
    rules = {rule.name: rule for rule in personal_rules()}
    names = filter(counts.get, [*rules, *sorted(counts.keys() - rules.keys())])
    return [Line(str(rules.get(name, name)), counts[name], rules.get(name)) for name in names]
