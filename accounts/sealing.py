"""Keeps secrets unreadable in the database and its backups, under the secret key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("accounts.sealing", "", algorithm="sha256").digest()))


def seal(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str | None:
    try:
        return _fernet().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return None
