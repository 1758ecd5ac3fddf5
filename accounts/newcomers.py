"""What the first-run link and an invitation have in common."""

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.models import User


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "email")

    def clean_email(self) -> str:
        """People are looked up by their address, which nobody has verified."""
        address: str = self.cleaned_data["email"]
        if User.objects.has_address(address):
            raise ValidationError(_("Another account has this address."))
        return address


def wants_sso(request: HttpRequest) -> bool:
    return request.method == "POST" and bool(settings.OIDC) and (settings.SSO_ONLY or "sso" in request.POST)


def sign_in_newcomer(request: HttpRequest, user: User) -> HttpResponse:
    response: HttpResponse = perform_login(request, user)
    return response
