"""Deleting a message, and what the page says of replies that drew on something private."""

import re

from playwright.sync_api import expect

GAP = "A message was deleted here."


def exchange(chat, provider, question, answer, query=None):
    chat.send(question)
    if query:
        provider.next_call().call_tools(("recall", {"query": query}))
    provider.next_call().answer(answer)
    expect(chat.answers.last).to_have_text(answer)
    expect(chat.button("Stop")).to_have_count(0)


def test_a_deleted_message_leaves_a_mark_in_every_tab(chat, page, provider):
    for number in "123":
        exchange(chat, provider, f"Question {number}", f"Answer {number}")
    other = chat.in_another_tab()

    chat.button("Delete message").nth(1).click()
    chat.button("Delete").click()

    for tab in (chat, other):
        expect(tab.main.locator(".bubble, .gap")).to_have_text(["Question 1", GAP, "Question 3"])
        expect(tab.answers).to_have_text(["Answer 1", "Answer 3"])
    for left in (1, 0):
        chat.button("Delete message").last.click()
        chat.button("Delete").click()
        expect(chat.questions).to_have_count(left)
    expect(chat.main.get_by_text(GAP)).to_have_count(1)


def test_recalled_text_is_confirmed_before_sharing_and_goes_with_its_source(chat, page, provider, phone, bob):
    exchange(chat, provider, "My diagnosis is zebrapox", "Sorry.")
    chat.start_new()
    exchange(chat, provider, "What do I have?", "A rash.", query="diagnosis")
    expect(chat.main.get_by_role("list", name="Sources")).to_have_text("My diagnosis is zebrapox")

    chat.button("Share").click()
    page.get_by_label("Username").fill(bob.username)
    chat.button("Add").click()
    expect(page.get_by_role("list", name="Replies")).to_have_text("A rash.Other conversations")
    unseen = phone.send("And?", page.url.split("/")[-2])
    provider.next_call().answer("It itches.")
    phone.ended(unseen)
    chat.button("Share anyway").click()
    expect(page.get_by_role("list", name="Replies")).to_contain_text("It itches.")
    chat.button("Share anyway").click()
    expect(page.get_by_role("list", name="Members")).to_contain_text(bob.username)
    chat.button("Close").click()
    chat.choose("Delete", "My diagnosis is zebrapox")
    expect(page.get_by_role("list", name="Replies")).to_have_text(re.compile("^A rash."))
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()

    expect(chat.replies.first).to_contain_text("drew on a source that has been deleted")
    expect(page.locator("body")).not_to_contain_text("zebrapox")
