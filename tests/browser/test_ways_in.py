import re

import pytest
from playwright.sync_api import expect

from tests.accounts.identity_provider import IdentityProvider
from tests.accounts.ways_in import code_of, turn_on_codes
from tests.browser.axe import audit
from tests.browser.chat import Chat
from tests.conftest import PASSWORD


@pytest.fixture
def press(page):
    """Audits the page, then presses a button or follows a link on it."""

    def press(name):
        target = page.get_by_role("button", name=name, exact=True).or_(
            page.get_by_role("link", name=name, exact=True)
        )
        expect(target).to_be_visible()
        page.wait_for_load_state()
        audit(page)
        target.click()

    return press


def fill(page, label, text):
    expect(page.get_by_label(label).first).to_be_visible()
    for field in page.get_by_label(label).all():
        field.fill(text)


def test_single_sign_on_leads_in_and_stands_in_for_a_password(page, press, site, root):
    with IdentityProvider() as idp:
        site.env |= idp.env | {"STEADYCHAT_OIDC_ONLY": "true", "STEADYCHAT_OIDC_SIGN_UP": "true"}
        page.goto((server := site.serve()).url)
        press("Continue with Acme")
        page.get_by_role("button", name="Approve").click()
        expect(Chat(page).composer).to_be_visible()

        page.goto(f"{server.url}/settings/")
        press("Single sign-on")
        press("Continue with Acme")
        page.get_by_role("button", name="Approve").click()
        press("Back to settings")
        press("Delete my account")
        fill(page, "To confirm", "grace")
        press("Delete my account permanently")

        expect(page).to_have_url(re.compile("/settings/deleted/"))
        assert [token for token in idp.issued if token in server.output] == []


def test_an_invited_user_makes_a_token_and_turns_on_codes(page, press, server, root, sign_in_apart):
    admin = sign_in_apart(server, root).page
    admin.goto(f"{server.url}/admin/accounts/invitation/add/")
    admin.get_by_role("button", name="Invite").click()
    page.goto(invitation := admin.get_by_label("Copy this link").input_value())
    fill(page, "Username", "grace")
    fill(page, "Password", PASSWORD)
    press("Create account")
    expect(Chat(page).composer).to_be_visible()

    page.goto(f"{server.url}/settings/")
    press("API tokens")
    fill(page, "Name", "Nightly")
    press("Make token")
    expect(page.get_by_label("Your new token")).to_have_value(re.compile("^sc_"))
    press("Revoke Nightly")
    press("Back to settings")

    press("Two-factor codes")
    press("Set up")
    fill(page, "Password", PASSWORD)
    press("Confirm")
    fill(page, "Authenticator code", code_of(page.get_by_label("Or type this key").input_value()))
    press("Turn on")
    expect(page.get_by_role("listitem")).to_have_count(10)
    press("Make new codes")
    press("Generate")
    assert invitation.partition("key=")[2] not in server.output


def test_an_admins_reset_link_leads_back_in_by_way_of_a_code(
    page, press, server, root, make_user, sign_in_apart
):
    secret = turn_on_codes(make_user("grace"))
    admin = sign_in_apart(server, root).page
    admin.goto(f"{server.url}/admin/accounts/user/")
    admin.get_by_role("link", name="grace").click()
    admin.get_by_role("link", name="Help to sign in").click()
    admin.get_by_role("button", name="Make a reset link").click()
    page.goto(reset := admin.get_by_label("Copy this link").input_value())
    fill(page, "New password", "another long phrase")
    press("Change password")
    press("Forgot your password?")
    press("Back to sign-in")
    fill(page, "Username", "grace")
    fill(page, "Password", "another long phrase")
    press("Sign in")
    fill(page, "Code", code_of(secret, 1))
    press("Sign in")
    expect(Chat(page).composer).to_be_visible()

    page.goto(reset)
    press("Back to sign-in")
    assert reset.partition("key=")[2] not in server.output
