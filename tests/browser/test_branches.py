from playwright.sync_api import expect

from tests.browser.axe import audit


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
