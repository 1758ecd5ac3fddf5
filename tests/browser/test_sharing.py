import json

import pytest
from playwright.sync_api import expect

from conversations.models import Link, LinkPolicy
from tests.browser.axe import audit
from tests.browser.conftest import own_page
from tests.browser.test_accessibility import RICH_TEXT
from tests.faults.test_revocation import deactivate


@pytest.fixture
def other_page(browser):
    with own_page(browser) as page:
        yield page


def add(chat, username, role):
    chat.page.get_by_role("combobox", name="Role", exact=True).select_option(role)
    chat.page.get_by_label("Username").fill(username)
    chat.page.get_by_label("Username").press("Enter")


def test_two_people_share_watch_hand_over_and_leave(chat, ask, provider, page, sign_in_apart, server, bob):
    bobs = sign_in_apart(server, bob)
    (call := ask("Tides?")).say("The moon")
    chat.button("Share").click()
    add(chat, "nobody", "Viewer")
    expect(page.get_by_role("alert")).to_have_text("There is no user with that name.")
    add(chat, "bob", "Viewer")

    bobs.sidebar.get_by_role("link", name="Tides?").click()
    expect(bobs.answers).to_have_text("The moon")
    expect(bobs.composer).to_have_count(0)
    call.answer(" pulls.")
    bobs.expect_finished("The moon pulls.")

    page.get_by_label("Role of bob").select_option("Editor")
    bobs.send("And the sun?")
    provider.next_call().say("Less")
    chat.button("Close").click()
    expect(chat.main.get_by_role("article", name="bob")).to_contain_text("And the sun?")
    expect(chat.answers.last).to_have_text("Less")

    chat.button("Share").click()
    chat.button("Remove bob").click()
    expect(bobs.main).to_contain_text("This conversation is not here")
    add(chat, "bob", "Viewer")
    bobs.sidebar.get_by_role("link", name="Tides?").click()
    bobs.button("People").click()
    expect(bobs.page.get_by_role("list", name="Members").get_by_role("listitem")).to_have_text(
        ["adaOwner", "bob (you)Viewer"]
    )

    chat.button("Make bob the owner").click()
    expect(chat.button("Cancel")).to_be_focused()
    audit(page)
    chat.button("Hand over").click()
    expect(bobs.button("Remove ada")).to_be_visible()
    expect(chat.button("Add")).to_have_count(0)
    chat.button("Close").click()

    chat.choose("Leave", "Tides?")
    page.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(chat.rows).to_have_count(0)
    expect(chat.questions).to_have_count(0)
    expect(bobs.button("Remove ada")).to_have_count(0)
    expect(bobs.questions).to_have_text(["Tides?", "And the sun?"])


def test_a_member_who_is_deactivated_in_mid_reply_is_signed_out(chat, ask, sign_in_apart, server, bob):
    bobs = sign_in_apart(server, bob)
    (call := ask("Tides?")).say("The moon")
    chat.button("Share").click()
    add(chat, "bob", "Viewer")
    bobs.sidebar.get_by_role("link", name="Tides?").click()
    expect(bobs.answers).to_have_text("The moon")

    deactivate(bob)

    expect(bobs.page.get_by_role("heading", name="Sign in")).to_be_visible()
    chat.button("Close").click()
    call.answer(" pulls.")
    chat.expect_finished("The moon pulls.")


def test_a_stranger_reads_a_link_until_it_is_revoked(chat, ask, page, other_page, browser, server):
    (call := ask("Tides?")).think("In private.")
    call.answer(RICH_TEXT)
    expect(chat.button("Regenerate")).to_be_visible()
    chat.button("Share").click()
    chat.button("Create a link").dblclick()
    expect(address := page.get_by_label("Address of the new link")).to_be_focused()
    expect(chat.button("Revoke")).to_be_visible()
    url = address.input_value()
    audit(page)

    referrers = []
    other_page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    other_page.goto(url)
    expect(other_page.get_by_role("heading", level=1)).to_have_text("Tides?")
    expect(other_page.get_by_role("cell")).to_have_text(["1", "2"])
    expect(other_page.locator(".hljs-string")).to_have_text("'a'")
    assert "In private" not in other_page.content()
    assert not any("/shared/" in referrer for referrer in referrers)
    audit(other_page)
    with browser.new_context(java_script_enabled=False) as plain:
        (scriptless := plain.new_page()).goto(url)
        expect(scriptless.get_by_role("article", name="Reply")).to_have_text(RICH_TEXT)

    assert Link.objects.count() == 1
    chat.button("Revoke").click()
    expect(address).to_have_count(0)
    other_page.reload()
    expect(other_page.get_by_role("heading")).to_have_text("This link does not open")
    assert url.split("/")[-2] not in server.output

    chat.button("Close").click()
    LinkPolicy.objects.create(allowed=False)
    chat.button("Options for Tides?").click()
    chat.sidebar.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("An administrator has turned links off.")
    expect(chat.button("Create a link")).to_have_count(0)


def test_the_menu_downloads_markdown_and_json(chat, ask, page):
    ask("Marées?").answer("The moon.")
    chat.expect_finished("The moon.")
    files = {}

    for kind in ("Markdown", "JSON"):
        with page.expect_download() as started:
            chat.choose(f"Download as {kind}", "Marées?")
        files[started.value.suggested_filename] = started.value.path().read_text()

    assert files["Marées.md"] == "# Marées?\n\n## ada\n\nMarées?\n\n## Assistant\n\nThe moon.\n"
    assert [each["role"] for each in json.loads(files["Marées.json"])["messages"]] == ["user", "assistant"]
