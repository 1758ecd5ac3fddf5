from playwright.sync_api import expect

from tests.harness.client import Client


def test_a_conversation_shows_that_it_is_replying_then_unread_until_opened(chat, provider, server, ada):
    Client(ada, server).send("From my phone")
    entry = chat.sidebar.get_by_role("link", name="From my phone")
    expect(entry.get_by_label("Replying")).to_be_visible()

    provider.next_call().answer("Here.")
    expect(entry.get_by_label("Unread")).to_be_visible()

    watching = chat.in_another_tab()
    entry.click()
    chat.expect_finished("Here.")
    expect(watching.sidebar.get_by_role("link", name="From my phone", exact=True)).to_be_visible()


def test_renaming_pinning_and_deleting_show_in_another_tab(chat, ask):
    ask().answer("Hi.")
    chat.expect_finished("Hi.")
    other = chat.in_another_tab()

    def choose(option):
        chat.button("Conversation options").click()
        chat.button(option).click()

    choose("Rename")
    chat.page.get_by_label("Title").fill("Greetings")
    chat.page.keyboard.press("Enter")
    expect(other.sidebar.get_by_role("link", name="Greetings")).to_be_visible()

    choose("Pin")
    expect(other.sidebar.get_by_role("heading", name="Pinned")).to_be_visible()

    choose("Delete")
    chat.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(other.main).to_contain_text("This conversation is not here")
    expect(chat.page.get_by_role("heading", name="New chat")).to_be_visible()


def test_on_a_phone_the_sidebar_opens_on_request_and_closes_on_a_choice(chat, ask):
    chat.page.set_viewport_size({"width": 390, "height": 844})
    ask().answer("Hi.")
    chat.expect_finished("Hi.")
    expect(chat.sidebar).to_be_hidden()

    chat.button("Open the sidebar").click()
    chat.start_new()

    expect(chat.sidebar).to_be_hidden()
    expect(chat.replies).to_have_count(0)
