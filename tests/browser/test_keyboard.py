from playwright.sync_api import expect

MOST_TAB_STOPS = 40


def press(chat, name):
    """Reaches a button by Tab alone."""
    for _ in range(MOST_TAB_STOPS):
        if chat.button(name).and_(chat.page.locator(":focus")).count():
            break
        chat.page.keyboard.press("Tab")
    expect(chat.button(name)).to_be_focused()
    chat.page.keyboard.press("Enter")


def test_a_conversation_is_had_and_tidied_away_without_a_pointer(chat, provider, page):
    expect(chat.composer).to_be_focused()
    page.keyboard.type("Hello?\n")
    provider.next_call().say("So far")
    expect(chat.answers).to_have_text("So far")
    press(chat, "Stop")
    expect(chat.composer).to_be_focused()
    expect(chat.replies).to_contain_text("Stopped.")

    press(chat, "Options for Hello?")
    press(chat, "Rename")
    page.keyboard.type("Greetings\n")
    expect(chat.button("Options for Greetings")).to_be_focused()
    page.keyboard.press("Enter")
    press(chat, "Pin")
    expect(chat.sidebar.get_by_role("heading")).to_have_text("Pinned")
    expect(chat.button("Options for Greetings")).to_be_focused()

    press(chat, "Skip to the message box")
    expect(chat.composer).to_be_focused()
    press(chat, "Conversation options")
    press(chat, "Delete")
    expect(chat.button("Cancel")).to_be_focused()
    press(chat, "Delete")
    expect(chat.rows).to_have_count(0)


def test_the_shortcuts_do_what_their_dialog_says(chat, ask, phone, page):
    phone.conversation(title="Older")
    ask("Newer").say("So far")
    expect(chat.answers).to_have_text("So far")
    heading = page.get_by_role("heading", level=1)

    page.keyboard.press("ControlOrMeta+.")
    expect(chat.replies).to_contain_text("Stopped.")
    for keys, title in (
        ("Alt+ArrowDown", "Older"),
        ("Alt+ArrowUp", "Newer"),
        ("ControlOrMeta+Shift+O", "New chat"),
    ):
        page.keyboard.press(keys)
        expect(heading).to_have_text(title)

    page.keyboard.press("ControlOrMeta+k")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("Shift+Escape")
    expect(chat.composer).to_be_focused()

    page.keyboard.press("ControlOrMeta+/")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Stop the reply")
    page.keyboard.press("Escape")
    expect(chat.composer).to_be_focused()


def test_the_focus_stays_put_while_a_chat_starts_a_reply_ends_and_rows_move(chat, phone, provider, page):
    older = phone.conversation(title="Older")
    link = chat.sidebar.get_by_role("link", name="Older")
    expect(link).to_be_visible()
    page.context.set_offline(True)
    chat.send("Newer")
    link.focus()

    page.context.set_offline(False)
    expect(chat.replies).to_have_count(1)
    provider.next_call().answer("Done.")
    chat.expect_finished("Done.")
    expect(link).to_be_focused()

    phone.succeed("PATCH", f"/api/conversations/{older}/", {"pinned": True})
    expect(chat.sidebar.get_by_role("heading", name="Pinned")).to_be_visible()
    expect(link).to_be_focused()


def test_the_focus_is_not_lost_with_a_reply_that_is_replaced(chat, ask, provider):
    (call := ask()).say("First")
    call.finish("a reason of its own")
    expect(chat.replies).to_contain_text("without saying that it was complete")

    press(chat, "Regenerate")
    provider.next_call().answer("Second")
    chat.expect_finished("Second")
    expect(chat.composer).to_be_focused()

    press(chat, "Previous version")
    chat.expect_finished("First")
    expect(chat.replies.locator(".versions")).to_be_focused()
