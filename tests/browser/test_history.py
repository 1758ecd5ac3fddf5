from playwright.sync_api import expect

from benchmarks.page.history import add_conversation


def test_earlier_messages_load_above_without_moving_the_reader(chat, server, ada):
    conversation = add_conversation(ada.username, length=70, current=70)
    chat.page.goto(f"{server.url}/c/{conversation.pk}/")
    expect(chat.questions).to_have_count(25)
    expect(chat.questions.last).to_be_in_viewport()

    chat.button("Show earlier messages").click()

    expect(chat.questions).to_have_count(35)
    expect(chat.questions.filter(has_text="What does step 10 do?")).to_be_in_viewport()
    expect(chat.button("Show earlier messages")).to_have_count(0)


def test_a_long_conversation_opens_with_one_page_of_messages(chat, server, ada):
    conversation = add_conversation(ada.username, length=2000, current=2000)

    chat.page.goto(f"{server.url}/c/{conversation.pk}/")

    expect(chat.questions.last).to_have_text("What does step 999 do?")
    expect(chat.questions.last).to_be_in_viewport()
    expect(chat.questions).to_have_count(25)
