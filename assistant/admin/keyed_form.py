"""A key goes in through this form, and never comes out."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from yarl import URL

from plumbing.outbound.policy import SERVICES

CLEARS_KEY = "Changing it clears the key, unless you type a new one."


class KeyedForm(forms.ModelForm):  # type: ignore[type-arg]
    url_field: str

    new_key = forms.CharField(
        required=False,
        max_length=8000,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A key has only ASCII characters, and no spaces.")],
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="It is stored encrypted and never shown again. Leave this empty to keep the key as it is.",
    )
    clear_key = forms.BooleanField(required=False, label="Clear the key")

    def checked_url(self) -> str:
        text: str = self.cleaned_data[self.url_field]
        url = _parse(text)
        if url.scheme not in ("http", "https") or not url.raw_host or url.fragment or " " in text:
            raise forms.ValidationError("Enter an http:// or https:// address, with no space or # in it.")
        if url.user or url.password is not None:
            raise forms.ValidationError("The address cannot hold a user or a password. Use the key's field.")
        if not SERVICES.may_allow(url.raw_host):
            raise forms.ValidationError(
                "A link-local address is not allowed: cloud metadata services use those."
            )
        return text

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("new_key") and self.cleaned_data.get("clear_key"):
            self.add_error("clear_key", "Either type a new key or clear the old one.")
        return self.cleaned_data

    def full_clean(self) -> None:
        """The field comes back empty, and saving again would otherwise drop the key unnoticed."""
        super().full_clean()
        if self.errors and self.cleaned_data.get("new_key"):
            self.add_error("new_key", "Nothing was saved. Type the key again.")

    def save(self, commit: bool = True) -> Any:
        """A stored key must not go to another address."""
        if {"new_key", "clear_key", self.url_field} & set(self.changed_data):
            self.instance.api_key = self.cleaned_data["new_key"]
        return super().save(commit)


def _parse(text: str) -> URL:
    try:
        return URL(text if text.isprintable() else "")
    except ValueError:
        return URL()
