from typing import Any

from allauth.core import context
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.totp.internal.auth import clear_totp_secret

from accounts.sealing import seal, unseal

SESSION_KEY = "two_factor_setup"


class SetUpForm(ActivateTOTPForm):
    """Keeps one key, encrypted, until it is turned on.

    allauth makes another at each load, and a phone may reload the page while its user is in the app.
    """

    secret: str | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        clear_totp_secret(context.request)
        self.secret = unseal(context.request.session.setdefault(SESSION_KEY, seal(self.secret or "")))

    def clean_code(self) -> str:
        code: str = super().clean_code()
        del context.request.session[SESSION_KEY]
        return code
