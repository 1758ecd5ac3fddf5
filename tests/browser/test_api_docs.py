import pytest
from playwright.sync_api import expect

from tests.browser.axe import audit


@pytest.mark.everything
def test_the_api_page_needs_no_other_host_and_can_try_a_route(chat, page, server, phone):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{server.url}/api/docs/")

    page.get_by_text("Start a conversation").click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"title": "From the page"}')
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("From the page")
    assert [each["title"] for each in phone.listing("/api/conversations/")] == ["From the page"]
    assert [url for url in fetched if not url.startswith(server.url)] == []
    audit(page)
