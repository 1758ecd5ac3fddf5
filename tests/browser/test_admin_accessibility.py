import pytest
from playwright.sync_api import expect

from assistant.models import McpServer
from tests.browser.axe import audit
from tests.browser.test_models_admin import follow, press
from tests.harness.client import Client


@pytest.mark.everything
def test_axe_finds_nothing_on_invitations_live_replies_and_mcp_servers(page, sign_in, server, provider, root):
    sign_in(server, root)
    page.goto(f"{server.url}/admin/accounts/invitation/add/")
    audit(page)
    press(page, "Invite")
    expect(page.get_by_label("Copy this link")).to_be_visible()
    audit(page)
    page.goto(f"{server.url}/admin/accounts/invitation/")
    audit(page)

    Client(root, server).send()
    provider.next_call().say("So far")
    page.goto(f"{server.url}/admin/assistant/livereply/")
    expect(page.locator("#result_list")).to_contain_text("root")
    audit(page)

    McpServer.objects.create(name="notes", url=f"{server.url}/nowhere")
    page.goto(f"{server.url}/admin/assistant/mcpserver/add/")
    audit(page)
    page.goto(f"{server.url}/admin/assistant/mcpserver/")
    audit(page)
    follow(page, "notes")
    expect(page.get_by_label("New key")).to_be_visible()
    press(page, "Test and list its tools")
    expect(page.locator(".errornote")).to_be_visible()
    audit(page)
