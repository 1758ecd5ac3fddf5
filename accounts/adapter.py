from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts.models import User


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """allauth leaves letter case to the database, and SQLite knows only ASCII's."""
        if user := User.objects.named(credentials.get("username", "")).first():
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)
