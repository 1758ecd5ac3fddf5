"""Accounts, and the ways into them."""

from typing import Any

from chatproject import environment as env
from chatproject.environment.sign_in import identity_provider, mail_server, sso_only
from chatproject.settings.address import PUBLIC_URL
from chatproject.settings.base import SITE_NAME

SIGN_IN_APPS = ["allauth", "allauth.account", "allauth.mfa", "allauth.socialaccount"]
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_ENGINE = "accounts.sessions"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_FORMS = {"login": "accounts.passwords.forms.SignInForm"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_METHODS = ("password", "mfa")
# An address has limits of its own, because allauth clears all of one limit's counts together.
ACCOUNT_RATE_LIMITS = {
    "login_failed": "5/5m/key",
    "wrong_password": "10/m/ip",
    "two_factor": "30/m/ip",
    "reset_password": "20/m/ip",
    "reset_mail": "3/15m/key",
    "confirmation_mail": "5/15m/user",
}
ALLAUTH_TRUSTED_PROXY_COUNT = env.count("STEADYCHAT_PROXIES", 0, least=0)
PASSWORD_RESET_TIMEOUT = 24 * 3600

# Attempts are counted where every process sees them: here, unless storage.py has Redis for it.
CACHES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_counter",
        "KEY_FUNCTION": "accounts.counters.hash_cache_key",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

MFA_ADAPTER = "accounts.two_factor.TwoFactorAdapter"
MFA_FORMS = {"activate_totp": "accounts.two_factor_forms.SetUpForm"}
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = SITE_NAME
MFA_TOTP_TOLERANCE = 1

OIDC = identity_provider()
SSO_ONLY = sso_only(OIDC)
SOCIALACCOUNT_ADAPTER = "accounts.sso.adapter.SingleSignOnAdapter"

_mail = mail_server(PUBLIC_URL)
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+tls", _mail.scheme == "smtps"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _mail.sender
