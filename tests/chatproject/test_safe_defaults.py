import re

import pytest
from django.apps import apps

from chatproject import settings
from tests.conftest import PASSWORD
from tests.harness.client import error_of

PAGES = ["/", "/accounts/password/change/", "/admin/", "/admin/accounts/user/add/", "/nothing/"]


def test_debug_is_off():
    assert settings.DEBUG is False  # the module's own, since the test runner turns Django's off


@pytest.mark.parametrize("path", PAGES)
def test_a_page_has_a_strict_policy_and_needs_nothing_that_it_forbids(client, root, path):
    client.force_login(root)

    page = client.get(path)

    policy = page.headers["Content-Security-Policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'", "base-uri 'none'"} <= set(policy.split("; "))
    assert not re.search(r"unsafe|\*|http", policy)
    assert not re.search(r'<script(?![^>]*(src=|type="application/json"))|<style| (style|on\w+)="', page.text)


@pytest.mark.parametrize("path", ["/", "/api/conversations/"])
def test_nothing_personal_is_cached_sniffed_or_passed_on_as_a_referrer(client, ada, path):
    client.force_login(ada)

    headers = client.get(path).headers

    assert "no-store" in headers["Cache-Control"]
    assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "same-origin")


def test_the_session_cookie_is_hidden_from_scripts_and_other_sites(client, ada):
    cookie = client.post("/accounts/login/", {"login": "ada", "password": PASSWORD}).cookies["sessionid"]

    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")


def test_an_unknown_host_is_refused_with_the_setting_to_change(client, caplog):
    response = client.get("/", headers={"Host": "example.org"})

    assert error_of(response) == (400, "unknown_host")
    assert "ALLOWED_HOSTS" not in caplog.text
    assert "STEADYCHAT_PUBLIC_URL" in response.text


def test_no_help_text_holds_what_the_admin_would_take_for_markup():
    texts = [str(field.help_text) for model in apps.get_models() for field in model._meta.fields]

    assert [text for text in texts if "<" in text] == []
