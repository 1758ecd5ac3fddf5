"""The session engine."""

from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db

from accounts.models import BrowserSession

HALF_SIGNED_IN = "account_authentication_methods_user"  # allauth's key for someone who still owes a code
THROUGH_PROVIDER = "signed_in_through_provider"


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        """A cookie can spell a NUL, which PostgreSQL would not even look up."""
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    @classmethod
    def get_model_class(cls) -> type[BrowserSession]:
        return BrowserSession

    def decode(self, session_data: bytes | str) -> dict[str, Any]:
        """Turning passwords off ends the sign-ins that were made with one."""
        data = super().decode(session_data)
        return {} if settings.SSO_ONLY and SESSION_KEY in data and not data.get(THROUGH_PROVIDER) else data

    def create_model_instance(self, data: dict[str, Any]) -> BrowserSession:
        session: BrowserSession = super().create_model_instance(data)  # type: ignore[assignment]
        session.user_id = data.get(SESSION_KEY) or data.get(HALF_SIGNED_IN)
        return session

    async def acreate_model_instance(self, data: dict[str, Any]) -> BrowserSession:
        return self.create_model_instance(data)
