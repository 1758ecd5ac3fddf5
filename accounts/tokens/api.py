from typing import cast
from uuid import UUID

from drf_spectacular.utils import (
    extend_schema,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.credentials import Credential
from accounts.models import Token
from accounts.tokens.actions import MOST_DAYS, NAME_CHARACTERS, USUAL_DAYS, make_token, revoke_token
from plumbing.api import View
from plumbing.errors import Forbidden, NotFound
from plumbing.serializers import list_of


class TokenSerializer(serializers.Serializer[Token]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)


class MadeTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="The secret, which is given only here.")

    def get_token(self, token: Token) -> str:
        return str(self.context["secret"])


class NewToken(serializers.Serializer[None]):
    name = serializers.CharField(max_length=NAME_CHARACTERS)
    days = serializers.IntegerField(min_value=1, max_value=MOST_DAYS, default=USUAL_DAYS)


class TokenList(View):
    @extend_schema("listTokens", tags=["Account"], responses={200: list_of(TokenSerializer)})
    def get(self, request: Request) -> Response:
        """Your tokens, without their secrets."""
        tokens = self.user.tokens.order_by("-created_at")
        return self.respond(list_of(TokenSerializer), {"results": tokens, "next": None})

    @extend_schema(
        "createToken",
        tags=["Account"],
        request=NewToken,
        responses={201: MadeTokenSerializer},
        auth=[{"session": [], "csrf": []}],  # type: ignore[list-item]
    )
    def post(self, request: Request) -> Response:
        """Make a token that lasts for `days`.

        This needs the session cookie: a token cannot make tokens.
        """
        if cast(Credential, request.auth).token_id:
            raise Forbidden("A token cannot make tokens. Sign in to make one.")
        token, secret = make_token(self.user, **self.parse(NewToken))
        return self.respond(MadeTokenSerializer, token, 201, secret=secret)


class TokenDetail(View):
    @extend_schema("revokeToken", tags=["Account"], responses={204: None})
    def delete(self, request: Request, token: UUID) -> Response:
        """Revoke a token."""
        if not revoke_token(self.user, token):
            raise NotFound("There is no such token.")
        return Response(status=204)
