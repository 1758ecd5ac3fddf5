"""What the first-run link and an invitation have in common."""

from allauth.account.utils import perform_login
from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.models import ADDRESS_CHARACTERS, User


class FirstAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    """The operator fills this in, so its address counts as confirmed."""

    class Meta:
        model = User
        fields = ("username", "email")


class InvitedAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    email = forms.EmailField(label=_("E-mail address"), max_length=ADDRESS_CHARACTERS, required=False)
    field_order = ("username", "email")

    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": _("Letters, digits and . + - _ only.")}

    def clean_username(self) -> str:
        """Commands take a name or an address, so such a name could stand in for someone's address."""
        name: str = self.cleaned_data["username"]
        if "@" in name:
            raise forms.ValidationError(_("Choose a name without @. You can sign in with your address too."))
        return name

    def save(self, commit: bool = True) -> User:
        self.instance.unconfirmed_email = self.cleaned_data.get("email", "")
        user: User = super().save(commit)
        return user


def wants_sso(request: HttpRequest) -> bool:
    return request.method == "POST" and bool(settings.OIDC) and (settings.SSO_ONLY or "sso" in request.POST)


def sign_in_newcomer(request: HttpRequest, user: User) -> HttpResponse:
    response: HttpResponse = perform_login(request, user)
    return response
