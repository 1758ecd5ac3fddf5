import re

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.browser.axe import audit
from tests.conftest import PASSWORD
from tests.harness.waiting import eventually

LIVE_REGIONS = "[aria-live], [role=status], [role=log], [role=alert], output"
RICH_TEXT = (
    "#### Tides\n\nSee [this](https://example.org).\n\n|a|b|\n|-|-|\n|1|2|\n\n```python\nprint('a', 1)\n```"
)


@pytest.mark.everything
def test_axe_finds_nothing_on_the_chat_page(chat, ask, page):
    chat.button("Temporary").click()
    audit(page)
    chat.button("Temporary").click()

    call = ask()
    call.think("Let me see.")
    call.answer(RICH_TEXT)
    expect(chat.button("Regenerate")).to_be_visible()
    ask("Fail").refuse(400)
    ask("Go on").say("So far")
    expect(chat.answers.last).to_have_text("So far")
    chat.button("ada").click()
    audit(page)

    chat.button("Options for Hello?").click()
    audit(page)
    page.keyboard.press("Escape")
    for option in ("Rename", "Delete"):
        chat.choose(option, "Hello?")
        audit(page)
        chat.button("Cancel").click()
    chat.button("Keyboard shortcuts").click()
    audit(page)
    chat.button("Close").click()

    page.set_viewport_size({"width": 390, "height": 844})
    page.context.set_offline(True)
    chat.send("Unsent")
    expect(chat.main).to_contain_text("This will be sent")
    audit(page)
    chat.button("Open the sidebar").click()
    audit(page)


@pytest.mark.everything
def test_axe_finds_nothing_on_the_pages_around_the_chat(page, site, tmp_path, make_user):
    (notice := tmp_path / "notice.txt").write_text("We keep your chats.")
    site.env["STEADYCHAT_PRIVACY_NOTICE"] = str(notice)
    server = site.serve()
    page.goto(server.url)
    audit(page)
    page.goto(eventually(lambda: re.search(r"http\S+first-run\S+", server.output))[0])
    audit(page)
    page.get_by_label("Username").fill("grace")
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("main")).to_contain_text("We keep your chats.")
    audit(page)
    page.get_by_role("main").get_by_role("button").first.click()
    expect(page.get_by_role("textbox", name="Message")).to_be_visible()

    page.goto(f"{server.url}/accounts/reauthenticate/")
    audit(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("textbox", name="Message")).to_be_visible()
    settings = ("settings", "settings/export", "settings/delete")
    for path in (*settings, "accounts/password/change", "accounts/logout", "nowhere"):
        page.goto(f"{server.url}/{path}/")
        expect(page).to_have_url(f"{server.url}/{path}/")
        expect(page.get_by_role("banner").get_by_role("link", name="Steadychat")).to_be_visible()
        audit(page)

    make_user("successor", is_staff=True, is_superuser=True)
    page.goto(f"{server.url}/settings/delete/")
    page.get_by_label("To confirm").fill("grace")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your account is deleted")).to_be_visible(timeout=60_000)
    audit(page)
    for path in ("accounts/signup", "accounts/inactive"):
        page.goto(f"{server.url}/{path}/")
        audit(page)
    for error in ("400", "403", "403_csrf", "429", "500", "503"):
        page.set_content(render_to_string(f"{error}.html"))
        audit(page)


def test_a_running_reply_is_busy_and_one_live_region_tells_of_its_state_only(chat, ask, page):
    call = ask()
    call.say("Some words")
    expect(chat.answers).to_have_text("Some words")
    expect(chat.replies).to_have_attribute("aria-busy", "true")
    expect(page.locator(LIVE_REGIONS)).to_have_text(["Replying"])

    expect(chat.sidebar.get_by_role("img", name="Replying")).to_be_visible()
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate("document.getAnimations().length") > 0
    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate("document.getAnimations().length") == 0

    call.finish("length")
    expect(chat.replies).to_have_attribute("aria-busy", "false")
    expect(page.locator(LIVE_REGIONS)).to_have_text(["The reply was cut off"])


def test_a_failure_is_announced_while_a_follow_up_waits_behind_it(chat, ask, page):
    first = ask()
    chat.send("And then?")
    expect(chat.main).to_contain_text("Queued behind")

    first.refuse(400)

    expect(page.locator(LIVE_REGIONS)).to_have_text("The reply failed. Replying")
