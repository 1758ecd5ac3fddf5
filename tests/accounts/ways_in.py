import time

from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.contrib.auth import get_user

from tests.conftest import PASSWORD

CODE = "/accounts/two-factor/authenticate/"


def sign_in(client, name="ada", password=PASSWORD, **options):
    return client.post("/accounts/login/", {"login": name, "password": password}, **options)


def who(client):
    """The name of the user who is signed in, or an empty text."""
    return get_user(client).username


def turn_on_codes(user):
    TOTP.activate(user, secret := generate_totp_secret())
    return secret


def code_of(secret, steps_ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))
