from playwright.sync_api import expect


def test_enter_sends_but_not_with_shift_or_while_composing(chat):
    chat.composer.press_sequentially("one")
    chat.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    chat.composer.press("Shift+Enter")
    chat.composer.press_sequentially("two")
    expect(chat.composer).to_have_value("one\ntwo")

    chat.composer.press("Enter")

    expect(chat.replies).to_have_count(1)
    expect(chat.questions).to_have_text(["one two"])
    expect(chat.composer).to_be_empty()
    expect(chat.composer).to_be_focused()


def test_a_message_over_the_limit_is_held_back(chat):
    chat.send("é " * 400_000)

    expect(chat.main.get_by_role("alert")).to_contain_text("too long")
    expect(chat.questions).to_have_count(0)
