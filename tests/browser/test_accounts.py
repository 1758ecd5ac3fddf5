import re

from playwright.sync_api import expect

from tests.browser.chat import Chat
from tests.conftest import PASSWORD
from tests.harness.waiting import eventually


def test_the_printed_link_leads_to_a_first_answer(page, site, provider):
    server = site.serve()
    page.goto(server.url)
    expect(page.get_by_role("main")).to_contain_text("open the link that the server printed")

    page.goto(eventually(lambda: re.search(r"http\S+first-run\S+", server.output))[0])
    page.get_by_label("Username").fill("grace")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    chat = Chat(page)
    chat.send("Is anyone there?")
    provider.next_call().answer("Yes.")

    chat.expect_finished("Yes.")
    expect(chat.sidebar.get_by_role("link", name="Is anyone there?")).to_be_visible()


def test_a_wrong_password_is_explained(page, server, ada):
    page.goto(server.url)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("a guess")
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_role("alert")).to_contain_text("not correct")


def test_a_changed_password_is_confirmed(chat, page):
    chat.button("ada").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Change password").click()
    page.get_by_label("Current password").fill(PASSWORD)
    for field in page.get_by_label("New password").all():
        field.fill("another long phrase")
    page.get_by_role("button", name="Change password").click()

    expect(page.get_by_role("status")).to_have_text(["Password successfully changed."])


def test_signing_out_clears_drafts_and_signs_out_every_tab(chat):
    chat.composer.fill("half a thought")
    other = chat.in_another_tab()
    expect(other.composer).to_have_value("half a thought")

    chat.button("ada").click()
    chat.button("Sign out").click()

    for tab in (chat, other):
        expect(tab.page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert chat.page.evaluate("localStorage.length") == 0
