"""The API's two ways in. Both leave a Credential in `request.auth`."""

from rest_framework import authentication, exceptions
from rest_framework.request import Request

from accounts import credentials
from accounts.credentials import Credential
from accounts.models import User


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Credential] | None:
        header = request.headers.get("Authorization", "")
        if not credentials.is_bearer(header):
            return None
        if found := credentials.from_header(header):
            return found
        raise exceptions.AuthenticationFailed("This token is not valid.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Credential] | None:
        if found := super().authenticate(request):
            return found[0], Credential.of_session(found[0], request.session.session_key)
        return None
