"""Trades the code for tokens, sending the client's secret in whichever way it was registered for.

Discovery lists the ways that the provider supports, but not which of them it expects from this client.
"""

from typing import Any
from urllib.parse import quote

from allauth.socialaccount.providers.oauth2.client import OAuth2Client, OAuth2Error
from django.core.cache import cache

from accounts.sso.config import configured

CACHE_KEY = "sso-client-authentication"
POST, BASIC, BASIC_UNESCAPED = "client_secret_post", "client_secret_basic", "unescaped"


def fetch_tokens(
    client: OAuth2Client, discovery: dict[str, Any], code: str, verifier: str | None
) -> dict[str, Any]:
    refusals: dict[str, OAuth2Error] = {}
    for method in _methods(discovery):
        client.basic_auth = method != POST
        client.consumer_key, client.consumer_secret = _credentials(method)
        try:
            tokens: dict[str, Any] = client.get_access_token(code, pkce_code_verifier=verifier)
        except OAuth2Error as refusal:
            refusals[method] = refusal
        else:
            cache.set(CACHE_KEY, method, timeout=None)
            return tokens
    # A provider may spend the code on a try that it refuses. The next sign-in then starts with the
    # method for which it objected only to the code.
    if accepted := [method for method, refusal in refusals.items() if "invalid_grant" in str(refusal)]:
        cache.set(CACHE_KEY, accepted[0], timeout=None)
    raise next(iter(refusals.values()))


def _methods(discovery: dict[str, Any]) -> list[str]:
    """The likeliest first."""
    if not configured().client_secret:
        return [POST]  # a public client, which only names itself
    supported = discovery.get("token_endpoint_auth_methods_supported") or [BASIC]  # OpenID's default
    methods = [POST, BASIC] if POST in supported else [BASIC, POST]
    if _credentials(BASIC) != _credentials(BASIC_UNESCAPED):
        methods.append(BASIC_UNESCAPED)
    worked = cache.get(CACHE_KEY)
    return sorted(methods, key=lambda method: method != worked)


def _credentials(method: str) -> tuple[str, str]:
    """OAuth has both escaped in a Basic header, but not every provider undoes that."""
    ours = configured()
    if method == BASIC:
        return quote(ours.client_id, safe=""), quote(ours.client_secret, safe="")
    return ours.client_id, ours.client_secret
