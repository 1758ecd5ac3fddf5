import pytest

from accounts.models import User
from tests.harness.client import Client

NOTICE = "/privacy/"


@pytest.fixture
def newcomer(client, root, settings):
    settings.PRIVACY_NOTICE = "We keep <b>little</b>."
    client.force_login(root)
    return client


def test_without_a_notice_nothing_changes(client, ada):
    client.force_login(ada)

    assert client.get("/").status_code == 200
    assert NOTICE not in client.get("/settings/").text
    assert client.get(NOTICE).status_code == 404


@pytest.mark.parametrize("page", ["/", "/settings/", "/admin/accounts/user/?q=a&o=1"])
def test_the_notice_comes_first_and_then_the_page_that_was_wanted(newcomer, page):
    notice = newcomer.get(page).url
    assert "We keep &lt;b&gt;little" in newcomer.get(notice).text

    assert newcomer.post(notice).url == page
    assert newcomer.get(page).status_code == 200


def test_it_can_be_read_again_and_keeps_the_first_acknowledgement(newcomer):
    newcomer.post(NOTICE)
    first = User.objects.get().notice_seen_at
    newcomer.post(NOTICE)

    assert User.objects.get().notice_seen_at == first
    assert NOTICE in newcomer.get("/settings/").text
    assert "I have read this" not in newcomer.get(NOTICE).text


@pytest.mark.parametrize("onward", ["https://elsewhere.example/", "//elsewhere.example/", "nonsense"])
def test_acknowledging_leads_nowhere_else(newcomer, onward):
    assert newcomer.post(NOTICE, {"next": onward}).url == "/"


def test_one_can_sign_out_instead_and_still_read_it(newcomer):
    newcomer.post("/accounts/logout/")

    assert newcomer.get("/").url.startswith("/accounts/login/")
    assert "We keep" in newcomer.get(NOTICE).text
    assert newcomer.post(NOTICE).url == "/"
    assert User.objects.get().notice_seen_at is None


def test_the_api_does_not_wait_for_it(newcomer, root):
    assert Client(root).listing("/api/conversations/") == []
