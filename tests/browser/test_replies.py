from playwright.sync_api import expect

from tests.harness.waiting import eventually


def test_a_reply_carries_on_across_a_reload_a_second_tab_and_another_conversation(chat, ask):
    counting = ask("Count")
    counting.say("One,")
    expect(chat.answers).to_have_text("One,")

    chat.page.reload()
    counting.say(" two,")
    expect(chat.answers).to_have_text("One, two,")
    other = chat.in_another_tab()
    expect(other.answers).to_have_text("One, two,")

    chat.start_new()
    ask("Something else").answer("Done.")
    chat.expect_finished("Done.")
    counting.say(" three,")
    chat.sidebar.get_by_role("link", name="Count").click()
    counting.answer(" four.")

    for tab in (chat, other):
        tab.expect_finished("One, two, three, four.")


def test_stop_keeps_the_text_and_hangs_up_on_the_provider(chat, ask):
    call = ask()
    call.say("So far")
    expect(chat.answers).to_have_text("So far")

    chat.button("Stop").click()

    expect(chat.replies).to_contain_text("Stopped.")
    eventually(call.was_hung_up_on)
    chat.page.reload()
    chat.expect_finished("So far")
    expect(chat.replies).to_contain_text("Stopped.")


def test_a_failed_reply_says_why_and_can_be_retried(chat, ask, provider):
    ask().refuse(400)
    expect(chat.replies).to_contain_text("400")

    chat.button("Retry").click()
    provider.next_call().answer("Better.")

    chat.expect_finished("Better.")
    chat.button("Previous version").click()
    expect(chat.replies).to_contain_text("400")


def test_a_reply_that_was_cut_off_can_be_continued(chat, ask, provider):
    call = ask()
    call.say("It began")
    call.finish("length")
    expect(chat.replies).to_contain_text("Cut off")

    chat.button("Continue").click()
    provider.next_call().answer("and ended.")

    chat.expect_finished("It began", "and ended.")


def test_a_follow_up_waits_behind_the_running_reply(chat, ask, provider):
    first = ask("First")
    first.say("One")
    expect(chat.answers).to_have_text("One")
    chat.send("Second")
    expect(chat.replies.last).to_contain_text("Queued")

    first.finish()
    provider.next_call().answer("Two")

    chat.expect_finished("One", "Two")
    expect(chat.questions).to_have_text(["First", "Second"])


def test_the_view_follows_a_reply_only_while_the_reader_is_at_the_bottom(chat, ask):
    call = ask()
    call.say("A paragraph.\n\n" * 60 + "The middle.")
    expect(chat.main.get_by_text("The middle.")).to_be_in_viewport()

    chat.main.hover()
    chat.page.mouse.wheel(0, -600)
    expect(chat.button("Go to the latest message")).to_be_visible()
    call.answer("\n\nThe end.")
    expect(chat.button("Regenerate")).to_be_attached()
    expect(chat.main.get_by_text("The end.")).not_to_be_in_viewport()

    chat.button("Go to the latest message").click()
    expect(chat.main.get_by_text("The end.")).to_be_in_viewport()
