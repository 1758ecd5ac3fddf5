from playwright.sync_api import expect

from conversations.models import Conversation


def test_a_temporary_chat_is_not_listed_and_leaves_nothing_on_the_device(chat, ask, page):
    chat.composer.fill("typed before the choice")
    chat.button("Temporary").click()
    expect(chat.main).to_contain_text("deleted 24 hours after its last message")
    assert page.evaluate("localStorage.length") == 0

    ask("A secret").answer("Kept.")
    chat.expect_finished("Kept.")
    chat.composer.fill("half a thought")

    assert Conversation.objects.get().temporary
    assert page.evaluate("localStorage.length") == 0
    expect(chat.rows).to_have_count(0)
    expect(page).to_have_title("Temporary chat · Steadychat")
    page.reload()
    expect(chat.main).to_contain_text("deleted 24 hours after its last message")
    chat.start_new()
    expect(chat.button("Temporary")).to_have_attribute("aria-pressed", "false")
