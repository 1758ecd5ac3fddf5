"""A key goes in through this form, and never comes out."""

import socket
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from yarl import URL

from assistant.catalog import ASSISTANT, IN_ADMIN
from assistant.models import Endpoint
from assistant.providers.http import is_link_local

RESERVED_NAMES = (IN_ADMIN, ASSISTANT, "local")


class ProviderForm(forms.ModelForm):  # type: ignore[type-arg]
    new_key = forms.CharField(
        required=False,
        max_length=8000,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A key has only ASCII characters, and no spaces.")],
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="It is stored encrypted and never shown again. Leave this empty to keep the key as it is.",
    )
    clear_key = forms.BooleanField(required=False, label="Clear the key")

    class Meta:
        model = Endpoint
        fields = ("name", "protocol", "base_url")
        help_texts = {
            "base_url": "Such as https://api.openai.com/v1 or https://api.anthropic.com. "
            "Changing it clears the key, unless you type a new one."
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.lower() in RESERVED_NAMES:
            raise forms.ValidationError("This name is reserved. Choose another.")
        return name

    def clean_base_url(self) -> str:
        text: str = self.cleaned_data["base_url"]
        url = _parse(text)
        if url.scheme not in ("http", "https") or not url.raw_host or url.fragment or " " in text:
            raise forms.ValidationError("Enter an http:// or https:// address, with no space or # in it.")
        if url.user or url.password is not None:
            raise forms.ValidationError("The address cannot hold a user or a password. Use the key's field.")
        if _spells_link_local(url.raw_host):
            raise forms.ValidationError("A link-local address is not allowed.")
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
        """A stored key must not follow the provider to another address."""
        if {"new_key", "clear_key", "base_url"} & set(self.changed_data):
            self.instance.api_key = self.cleaned_data["new_key"]
        return super().save(commit)


def _parse(text: str) -> URL:
    try:
        return URL(text if text.isprintable() else "")
    except ValueError:
        return URL()


def _spells_link_local(host: str) -> bool:
    """In any notation. No name is looked up here: names are checked at each connection."""
    try:
        found = socket.getaddrinfo(host.partition("%")[0], None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return False
    return is_link_local(str(found[0][4][0]))
