from django.contrib.auth.models import Permission
from playwright.sync_api import expect

from tests.browser.axe import audit
from tests.privacy.everything import conversation_of, export_of, say

ANSWER = """# Your trip

Take the **night train**. ![A map](https://example.org/map.png) <img src=x>

| Day | Price |
|---|--:|
| Monday | 89 |
"""


def test_a_chat_is_read_with_consent_and_its_owner_sees_that(
    page, sign_in, sign_in_apart, site, root, ada, bob
):
    say(ada, conversation := conversation_of(ada, title="Vienna"), "How do I get there?")
    say(ada, conversation, ANSWER, "assistant")
    bob.is_staff = True
    bob.save()
    bob.user_permissions.add(Permission.objects.get(codename="consent_reading"))
    site.env["STEADYCHAT_STAFF_READING"] = "consent"
    sign_in(server := site.serve("--no-worker"), root)

    page.goto(f"{server.url}/admin/conversations/conversation/{conversation}/change/")
    page.get_by_role("link", name="Read messages").click()
    audit(page)
    page.get_by_label("Why do you need to read this?").fill("A complaint about a booking")
    page.get_by_role("button", name="Ask for consent").click()
    expect(page.get_by_role("status")).to_contain_text("waiting for a second person")
    colleague = sign_in_apart(server, bob).page
    colleague.goto(f"{server.url}/admin/privacy/readingpermit/")
    colleague.locator("#result_list tbody th a").click()
    colleague.get_by_role("button", name="Consent").click()
    expect(colleague.get_by_text("You have consented.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("cell", name="Monday")).to_be_visible()
    audit(page)
    page.goto(f"{server.url}/admin/accounts/user/{ada.pk}/recover/")
    page.get_by_role("button", name="Make a reset link").click()
    expect(page.get_by_label("Copy this link")).to_be_visible()

    sign_in(server, ada)
    page.goto(f"{server.url}/settings/")
    page.get_by_role("link", name="Who read my chats").click()
    expect(page.get_by_role("paragraph").filter(has_text="root")).to_contain_text(
        ["new password", "Read Vienna."]
    )
    audit(page)


def test_an_export_opens_from_a_folder_and_loads_nothing(page, transactional_db, ada, tmp_path):
    say(ada, conversation_of(ada, title="Vienna"), ANSWER, "assistant")
    export_of(ada).extractall(tmp_path)
    loaded = []
    page.on("request", lambda request: loaded.append(request.url.rpartition("/")[2]))

    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="Vienna").click()

    expect(page.get_by_role("heading", name="Your trip")).to_be_visible()
    assert loaded == ["index.html", "1.html"]
