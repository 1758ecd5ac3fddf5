from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import counters
from accounts.models import User
from accounts.passwords.checking import find_account
from accounts.sso import confirmation


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _(
            "The username, address or password is not correct, "
            "or the account is locked for a few minutes after too many tries."
        )
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Every password is checked here."""
        if settings.SSO_ONLY:
            raise ValidationError(_("Passwords are turned off on this server."))
        uncount = counters.count_password(request)
        self.pre_authenticate(request, **credentials)  # counts against what was typed, account or not
        if owner := find_account(request, credentials["username"], credentials["password"]):
            self._rollback_login_failed_rl_usage()
            uncount()
        return owner

    def set_password(self, user: User, password: str) -> None:
        """allauth saves every field, which would undo a deactivation that came while it was hashing."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's own has the Host header in it, so each spelling of that would bring more guesses."""
        return counters.password_key(credentials.get("username", ""))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        methods = super().get_reauthentication_methods(user)
        allowed = [each for each in methods if not (settings.SSO_ONLY and each["id"] == "reauthenticate")]
        return allowed + confirmation.methods_of(user)

    def is_reauthentication_required(self, **options: Any) -> bool:
        return not confirmation.is_fresh(self.request) and super().is_reauthentication_required(**options)
