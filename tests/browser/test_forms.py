"""A form is posted once, and stays usable."""

import pytest
from django.contrib.auth.models import Group
from django.http import HttpResponse
from playwright.sync_api import expect

from accounts.models import Token
from chatproject.middleware import Front


@pytest.fixture
def admin_page(sign_in, page, server, root):
    sign_in(server, root)
    page.goto(f"{server.url}/admin/auth/group/add/")
    page.get_by_label("Name:").fill("Guests")
    return page


def click(page, button, count):
    """One half of a double click. Unlike Playwright's own, it does not wait for a page that is loading."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def test_a_form_that_is_waiting_is_not_posted_again_until_it_is_stopped(admin_page):
    page = admin_page
    page.route("**/add/", lambda route: None)  # never answered
    submit_twice_and_stop = """async () => {
        const refused = [];
        addEventListener("submit", (event) => refused.push(event.defaultPrevented));
        const started = new Promise((resolve) => navigation.addEventListener("navigate", resolve));
        document.querySelector("[name=_continue]").click();
        await started;
        document.querySelector("[name=_save]").click();
        stop();
        return refused;
    }"""

    assert page.evaluate(submit_twice_and_stop) == [False, True]

    page.route("**/add/", lambda route: route.continue_())
    page.evaluate("document.querySelector('[name=_continue]').click()")
    page.wait_for_url("**/change/")
    assert Group.objects.count() == 1


def test_a_form_works_again_after_a_download(admin_page, rf):
    page = admin_page
    file = HttpResponse(headers={"Content-Disposition": "attachment"})
    cookie = Front(lambda request: file)(rf.post("/")).cookies.output(header="").strip()
    page.route(
        "**/add/", lambda route: route.fulfill(headers={**file.headers, "Set-Cookie": cookie}), times=1
    )
    with page.expect_download():
        page.get_by_label("Name:").press("Enter", no_wait_after=True)

    page.get_by_label("Name:").press("Enter")

    expect(page.locator(".messagelist")).to_contain_text("added successfully")


def test_neither_a_double_click_nor_a_reload_acts_twice_on_tokens(chat, page, server):
    page.goto(f"{server.url}/settings/tokens/")
    page.get_by_label("Name").fill("Nightly")
    click(page, page.get_by_role("button", name="Make token"), 1)
    expect(page.get_by_label("Your new token")).to_be_visible()

    click(page, page.get_by_role("button", name="Revoke"), 2)  # the new page has this under the pointer
    click(page, page.get_by_role("link", name="Back to settings"), 2)
    expect(page.get_by_label("Your new token")).to_be_visible()
    page.reload()

    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    assert Token.objects.count() == 1
