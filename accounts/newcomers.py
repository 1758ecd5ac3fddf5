"""What the first-run link and an invitation have in common."""

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse

from accounts.models import User


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "email")


def wants_sso(request: HttpRequest) -> bool:
    return request.method == "POST" and bool(settings.OIDC) and (settings.SSO_ONLY or "sso" in request.POST)


def sign_in_newcomer(request: HttpRequest, user: User) -> HttpResponse:
    response: HttpResponse = perform_login(request, user)
    return response
