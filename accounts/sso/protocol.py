"""allauth's OpenID Connect client, on our settings. It is slow to import, so that waits for its first use."""

from typing import Any

from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Client, OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest, HttpResponse

from accounts.links import address_of
from accounts.sso.client_authentication import fetch_tokens
from accounts.sso.config import configured, is_subject
from accounts.sso.groups import memberships_of


class Exchange(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return address_of(request, "sso-callback")

    def get_access_token_data(
        self,
        request: HttpRequest,
        app: SocialApp,
        client: OAuth2Client,
        pkce_code_verifier: str | None = None,
    ) -> dict[str, Any]:
        tokens = fetch_tokens(client, self.openid_config, request.GET["code"], pkce_code_verifier)
        self.did_fetch_access_token = True
        return tokens

    def complete_login(self, request: HttpRequest, app: SocialApp, token: Any, **kwargs: Any) -> SocialLogin:
        """Unlike allauth's, this keeps neither the ID token nor the claims beyond the request."""
        identity = self._decode_id_token(app, kwargs["response"]["id_token"])
        profile = (
            self._fetch_user_info(token.token) if "userinfo_endpoint" in self.openid_config else identity
        )
        if not is_subject(identity["sub"]) or profile["sub"] != identity["sub"]:
            raise OAuth2Error("The subject is not valid.")
        login = self.get_provider().sociallogin_from_response(request, {"sub": identity["sub"]})
        login.claims = identity | profile
        login.memberships = memberships_of(login.claims, self.openid_config, token.token)
        return login


class Provider(OpenIDConnectProvider):
    oauth2_adapter_class = Exchange

    def __init__(self, request: HttpRequest) -> None:
        ours = configured()
        options = {"server_url": ours.issuer, "scope": ours.scopes, "oauth_pkce_enabled": True}
        client = {"client_id": ours.client_id, "secret": ours.client_secret, "settings": options}
        super().__init__(
            request, app=SocialApp(provider=self.id, provider_id=ours.issuer, name=ours.name, **client)
        )

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, Any]:
        return {}

    def finish(self) -> HttpResponse:
        view = OAuth2CallbackView.adapter_view(self.get_oauth2_adapter(self.request))
        response: HttpResponse = view(self.request)
        return response
