import uuid

import pytest
from django.test import Client as Browser

from accounts.models import Token, User
from assistant.urls import urlpatterns as assistant_routes
from conversations.urls import urlpatterns as conversation_routes
from tests.conftest import PASSWORD
from tests.harness.client import Client, error_of

PATH = "/api/conversations/"
ROUTES = [route.pattern for route in assistant_routes + conversation_routes if "api/" in str(route.pattern)]


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_every_route_of_the_api_needs_credentials(client, route):
    path = f"/{route}"
    for name in route.converters:
        path = path.replace(f"<uuid:{name}>", str(uuid.uuid4()))

    for method in ("GET", "POST", "PATCH", "DELETE"):
        response = client.generic(method, path)
        assert error_of(response) == (401, "not_authenticated")
        assert response.headers["WWW-Authenticate"] == "Bearer"


def test_what_is_stored_of_a_token_does_not_let_anyone_in(client, ada):
    secret = Token.issue(ada, "A script")
    stored = Token.objects.values().get()

    assert secret.removeprefix(Token.PREFIX) not in str(stored)
    assert client.get(PATH, headers={"Authorization": f"bearer {secret}"}).status_code == 200
    assert client.get(PATH, headers={"Authorization": f"Bearer {stored['digest']}"}).status_code == 401


@pytest.mark.parametrize(
    "revoke",
    [lambda: Token.objects.all().delete(), lambda: User.objects.update(is_active=False)],
    ids=["token deleted", "user deactivated"],
)
def test_a_revoked_token_stops_working(ada, revoke):
    client = Client(ada)

    revoke()

    assert error_of(client.request("GET", PATH)) == (401, "not_authenticated")


def test_a_wrong_token_is_not_rescued_by_a_cookie_but_a_proxys_own_scheme_is_ignored(client, ada):
    client.force_login(ada)

    assert client.get(PATH, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client.get(PATH, headers={"Authorization": "Basic YTpi"}).status_code == 200


def test_a_cookie_writes_only_with_the_csrf_token_and_from_our_origin(ada):
    browser = Browser(enforce_csrf_checks=True)
    browser.force_login(ada)
    token = {"X-CSRFToken": browser.get("/").cookies["csrftoken"].value}

    def post(headers):
        return browser.post(PATH, {}, "application/json", headers=headers)

    assert (
        error_of(post({})) == error_of(post(token | {"Origin": "http://example.org"})) == (403, "forbidden")
    )
    assert post(token).status_code == 201


def test_the_sign_in_form_needs_the_csrf_token(ada):
    form = {"login": "ada", "password": PASSWORD}

    assert Browser(enforce_csrf_checks=True).post("/accounts/login/", form).status_code == 403
