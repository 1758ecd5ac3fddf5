"""Pages that make a secret. A reload repeats the last request, which must be a GET."""

import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import BrowserSession, Invitation, Token
from accounts.sessions import SessionStore
from tests.accounts.ways_in import code_of
from tests.conftest import PASSWORD

PAGES = [
    ("/settings/tokens/", {"name": "Nightly", "days": 1}, Token),
    ("/admin/accounts/invitation/add/", {"days": 1}, Invitation),
    ("/admin/accounts/user/{.pk}/recover/", {"link": ""}, LogEntry),
]


def stored_sessions():
    return str([SessionStore().decode(each.session_data) for each in BrowserSession.objects.all()])


@pytest.mark.parametrize(("page", "form", "made"), PAGES)
def test_a_secret_is_made_once_shown_once_and_kept_nowhere(as_root, ada, page, form, made):
    answer = as_root.post(page.format(ada), form)
    on_the_way = str(answer.cookies) + answer.url + stored_sessions()

    shown, reloaded = as_root.get(answer.url), as_root.get(answer.url)

    key = shown.context["secret"][-30:]
    assert [key in text for text in (on_the_way, shown.text, reloaded.text)] == [False, True, False]
    assert made.objects.count() == 1


def test_whoever_signs_in_next_at_that_browser_is_not_shown_it(as_root, ada):
    answer = as_root.post(*PAGES[0][:2])
    as_root.force_login(ada)

    assert as_root.get(answer.url).context["secret"] == ""


def test_the_two_factor_key_outlasts_a_reload_but_not_its_use(as_root):
    page = "/accounts/two-factor/totp/activate/"
    as_root.post("/accounts/reauthenticate/", {"password": PASSWORD})
    key = as_root.get(page).context["form"].secret

    assert key in as_root.get(page).text
    assert key not in stored_sessions()
    assert as_root.post(page, {"code": code_of(key)}).status_code == 302

    as_root.post("/accounts/two-factor/totp/deactivate/")
    assert as_root.get(page).context["form"].secret != key
