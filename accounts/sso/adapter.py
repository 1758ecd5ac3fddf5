"""What happens once the provider has said who someone is."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base.constants import AuthProcess
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.signed_in import user_of
from accounts.sso import confirmation
from accounts.sso.groups import map_groups
from accounts.sso.refusals import failure, refusal
from accounts.sso.sign_up import sign_up


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def get_provider(self, request: HttpRequest, provider: str = "", client_id: str | None = None) -> Any:
        from accounts.sso.protocol import Provider

        return Provider(request)

    def get_requests_session(self) -> Any:
        from accounts.sso.http import new_session  # `requests` is loaded only where single sign-on is used

        return new_session()

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.token = None  # or it would wait in the session while a two-factor code is asked for
        errand = sociallogin.state.get("data") or {}
        match sociallogin.state["process"]:
            case AuthProcess.REDIRECT:
                confirmation.confirm(request, sociallogin, errand["asked_at"])
            case AuthProcess.CONNECT:
                _check_connection(request, sociallogin, errand["user"])
            case _:
                if not sociallogin.is_existing:
                    sign_up(request, sociallogin, **errand)
                map_groups(sociallogin.user, sociallogin.memberships)

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("settings")

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **details: Any
    ) -> None:
        raise ImmediateHttpResponse(failure(request, exception))


def _check_connection(request: HttpRequest, login: SocialLogin, asker: str) -> None:
    if str(request.user.pk) != asker:
        raise refusal(request, _("Sign in again, and then connect your account."))
    if login.is_existing and login.user != user_of(request):
        raise refusal(request, _("That identity is connected to another account."))
