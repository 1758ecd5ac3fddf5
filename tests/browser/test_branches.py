import pytest
from playwright.sync_api import expect

from benchmarks.page.history import add_conversation
from tests.browser.axe import audit
from tests.harness.client import Client


def test_an_edit_makes_a_branch_and_the_model_sees_that_branch_alone(chat, ask, provider, page):
    ask("Name a fruit").answer("Pear.")
    ask("Its colour?").answer("Green.")
    chat.expect_finished("Pear.", "Green.")

    chat.edit("Its colour?")
    audit(page)
    page.keyboard.press("Escape")
    expect(chat.button("Edit message").last).to_be_focused()
    chat.edit("Its colour?")
    page.keyboard.type(" And taste?")
    page.reload()
    chat.editor.press("Enter")
    (call := provider.next_call()).answer("Sweet.")
    assert [text for _, text in call.messages] == ["Name a fruit", "Pear.", "Its colour? And taste?"]
    chat.expect_finished("Pear.", "Sweet.")

    page.context.set_offline(True)
    chat.edit("Name a fruit")
    chat.editor.fill("Name a tree")
    chat.button("Send edit").click()
    expect(chat.main).to_contain_text("This will be sent as soon as possible.")
    expect(chat.questions).to_have_text(["Name a tree"])
    page.context.set_offline(False)
    (call := provider.next_call()).answer("Oak.")
    assert call.messages == [("user", "Name a tree")]
    chat.expect_finished("Oak.")

    chat.button("Previous version").click()
    chat.expect_finished("Pear.", "Sweet.")
    chat.button("Previous version").last.click()
    chat.expect_finished("Pear.", "Green.")
    page.reload()
    expect(chat.main.locator(".versions")).to_have_text(["1 / 2", "1 / 2"])
    assert [text for _, text in ask("Why?").messages] == [
        "Name a fruit",
        "Pear.",
        "Its colour?",
        "Green.",
        "Why?",
    ]


def test_members_see_who_wrote_what_and_keep_their_own_place(
    chat, ask, provider, phone, sign_in_apart, server, bob, page
):
    ask("Name a fruit").answer("Pear.")
    chat.expect_finished("Pear.")
    authors = ".author"
    expect(chat.main.locator(authors)).to_have_count(0)
    phone.share(chat.page.url.split("/")[-2], bob, "editor")
    his = sign_in_apart(server, bob)
    his.page.goto(chat.page.url)
    his.expect_finished("Pear.")
    his.send("Its colour?")
    provider.next_call().answer("Green.")

    expect(chat.main.locator(authors)).to_have_text(["You", "Requested by you", "bob", "Requested by bob"])
    expect(his.main.locator(authors)).to_have_text(["ada", "Requested by ada", "You", "Requested by you"])
    expect(his.button("Edit message")).to_have_count(1)
    audit(page)

    chat.edit("Name a fruit")
    chat.editor.fill("Name a tree")
    chat.editor.press("Enter")
    provider.next_call().answer("Oak.")
    chat.expect_finished("Oak.")
    expect(his.main.locator(".versions")).to_have_text("1 / 2")
    his.send("Its taste?")
    (call := provider.next_call()).answer("Sweet.")
    assert "tree" not in str(call.messages)
    for person in (chat, his):
        person.page.reload()
    his.expect_finished("Pear.", "Green.", "Sweet.")
    chat.expect_finished("Oak.")

    his.button("Next version").click()
    his.expect_finished("Oak.")


def test_stepping_keeps_the_arrows_in_place_and_an_open_edit(chat, server, ada, phone, provider, page):
    conversation = str(add_conversation(ada.username, length=60, current=60).pk)
    phone.send("A new beginning", conversation, parent=None)
    provider.next_call().answer("Yes.")
    page.goto(f"{server.url}/c/{conversation}/")
    chat.expect_finished("Yes.")
    arrows = chat.main.locator(".versions")
    top = arrows.bounding_box()["y"]

    chat.button("Previous version").click()
    expect(chat.questions).to_have_count(30)
    assert arrows.bounding_box()["y"] == pytest.approx(top, abs=2)

    chat.edit("What does step 1 do?")
    chat.editor.fill("Half an edit")
    chat.button("Next version").click()
    expect(chat.main).to_contain_text("You have an unfinished edit")
    expect(chat.button("Edit message")).to_be_disabled()
    chat.button("Show").click()
    expect(chat.editor).to_have_value("Half an edit")


def test_a_reply_says_what_it_waits_for_on_another_branch(chat, ask, provider, phone, server, bob, page):
    ask("Name a fruit").answer("Pear.")
    chat.expect_finished("Pear.")
    phone.share(conversation := page.url.split("/")[-2], bob, "editor")
    Client(bob, server).send("Its colour?", conversation)
    provider.next_call().say("Gre")
    expect(chat.answers.last).to_have_text("Gre")

    chat.button("Regenerate").click()
    expect(chat.main).to_contain_text("Queued behind a reply to bob on another branch.")
    audit(page)
    chat.button("Show").click()
    expect(chat.answers).to_have_text(["Pear.", "Gre"])
    chat.button("Next version").click()
    expect(chat.main).to_contain_text("Queued behind a reply to bob")
    chat.button("Stop").click()
    provider.next_call().say("Plum.")
    expect(chat.answers).to_have_text(["Plum."])

    chat.send("Never mind")
    chat.button("Cancel").click()
    expect(chat.main.get_by_text("Cancelled, so later replies will not see this.")).to_have_count(1)

    chat.edit("Name a fruit")  # which stops the reply that still runs below it
    chat.editor.press("Enter")
    provider.next_call().answer("Fig.")
    chat.expect_finished("Fig.")
