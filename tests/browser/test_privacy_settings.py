import zipfile

from playwright.sync_api import expect

from accounts.models import User
from tests.browser.chat import Chat
from tests.conftest import PASSWORD


def open_from_settings(chat, link):
    chat.button("ada").click()
    chat.page.get_by_role("link", name="Settings").click()
    chat.page.get_by_role("link", name=link).click()
    chat.page.get_by_label("Password").fill(PASSWORD)
    chat.button("Confirm").click()


def test_a_user_downloads_their_data(chat, ask, page):
    ask("What is a quince?").answer("A fruit.")
    chat.expect_finished("A fruit.")

    open_from_settings(chat, "Download my data")
    chat.button("Prepare a copy").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()

    archive = zipfile.ZipFile(download.value.path())
    assert any(b"What is a quince?" in archive.read(name) for name in archive.namelist())


def test_a_user_deletes_their_account_and_the_browser_forgets_their_drafts(chat, ask, page):
    ask().answer("Hello.")
    chat.expect_finished("Hello.")
    chat.composer.fill("half a thought")

    open_from_settings(chat, "Delete my account")
    assert page.evaluate("localStorage.length") > 0
    page.get_by_label("To confirm").fill("ada")
    chat.button("Delete my account permanently").click()

    expect(page.get_by_role("heading", name="Your account is deleted")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    assert not User.objects.exists()


def test_the_notice_comes_before_the_first_chat_and_stays_in_settings(page, site, ada, tmp_path):
    (notice := tmp_path / "notice.txt").write_text("We keep your chats.\n\nAsk <privacy@example.org>.")
    site.env["STEADYCHAT_PRIVACY_NOTICE"] = str(notice)
    chat = Chat(page)
    page.goto(site.serve().url)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    chat.button("Sign in").click()
    expect(chat.main).to_contain_text("Ask <privacy@example.org>.")

    chat.button("I have read this").click()
    chat.button("ada").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Privacy notice").click()

    expect(chat.main).to_contain_text("We keep your chats.")
