from playwright.sync_api import expect

from accounts.models import BrowserSession, User
from privacy.audit import Actor
from privacy.erasure.account import erase_user
from privacy.models import Channel


def test_an_open_tab_forgets_the_draft_of_an_account_that_is_erased(chat, page, ada):
    chat.composer.fill("half a thought")
    assert page.evaluate("localStorage.length") == 1

    erase_user(ada.pk, Actor(Channel.WORKER))

    expect(chat.button("Sign in")).to_be_visible()
    page.wait_for_function("() => localStorage.length === 0")


def test_a_draft_outlasts_its_session_but_not_its_account(chat, page, sign_in, server, ada):
    chat.composer.fill("half a thought")
    page.goto("about:blank")
    BrowserSession.objects.all().delete()
    with page.expect_response("**/accounts/closed/*") as asking:
        page.goto(server.url)
    asking.value.finished()
    expect(chat.button("Sign in")).to_be_visible()
    expect(sign_in(server, ada).composer).to_have_value("half a thought")

    page.goto("about:blank")
    User.objects.filter(pk=ada.pk).update(is_active=False)
    page.goto(f"{server.url}/accounts/login/")

    page.wait_for_function("() => localStorage.length === 0")


def test_a_phone_forgets_its_draft_when_the_account_is_erased_elsewhere(touch_chat, ada):
    (page := touch_chat.page).set_viewport_size({"width": 390, "height": 844})
    touch_chat.composer.fill("half a thought")
    assert page.evaluate("localStorage.length") == 1

    erase_user(ada.pk, Actor(Channel.WORKER))

    expect(touch_chat.button("Sign in")).to_be_visible()
    page.wait_for_function("() => localStorage.length === 0")
