from typing import cast
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.credentials import Credential
from accounts.models import Token
from accounts.signed_in import user_of
from accounts.tokens.actions import MOST_DAYS, NAME_CHARACTERS, USUAL_DAYS, make_token, revoke_token
from plumbing.errors import Forbidden, NotFound


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = read_only_fields = ("id", "name", "created_at", "expires_at")


class NewToken(serializers.Serializer[None]):
    name = serializers.CharField(max_length=NAME_CHARACTERS)
    days = serializers.IntegerField(min_value=1, max_value=MOST_DAYS, default=USUAL_DAYS)


class TokenList(APIView):
    def get(self, request: Request) -> Response:
        tokens = user_of(request).tokens.order_by("-created_at")
        return Response({"results": TokenSerializer(tokens, many=True).data, "next": None})

    def post(self, request: Request) -> Response:
        if cast(Credential, request.auth).token_id:
            raise Forbidden("A token cannot make tokens. Sign in to make one.")
        (wanted := NewToken(data=request.data)).is_valid(raise_exception=True)
        token, secret = make_token(user_of(request), **wanted.validated_data)
        return Response({**TokenSerializer(token).data, "token": secret}, 201)


class TokenDetail(APIView):
    def delete(self, request: Request, token: UUID) -> Response:
        if not revoke_token(user_of(request), token):
            raise NotFound("There is no such token.")
        return Response(status=204)
