from django.contrib.auth.models import Group
from playwright.sync_api import expect

from tests.assistant.chat_models import add_model
from tests.browser.axe import audit
from tests.browser.test_model_picker import pick
from tests.harness.client import Client


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link).click()
    page.wait_for_load_state()


def open_settings(chat, user, *links):
    chat.button(user.username).click()
    follow(chat.page, "Settings", *links)


def test_two_people_share_an_assistant_and_keep_their_own_instructions(
    chat, sign_in_apart, server, provider, page, ada, bob
):
    Group.objects.create(name="Research").user_set.add(ada, bob)
    add_model(url=provider.url, label="Big")

    open_settings(chat, ada, "Personal instructions")
    page.get_by_label("Your instructions").fill("I am Ada.\nBe brief.")
    chat.button("Save").click()
    expect(page.get_by_role("status")).to_have_text("Your instructions are saved.")
    expect(page.get_by_label("Let models search my earlier conversations")).to_be_checked()
    audit(page)
    follow(page, "Back to settings", "Assistants", "New assistant")
    page.get_by_label("Name").fill("Critic")
    page.get_by_label("Instructions").fill("Find faults.")
    page.get_by_label("Model").select_option("Big (house)")
    page.get_by_label("Share with").select_option("Research")
    audit(page)
    chat.button("Save").click()
    expect(page.get_by_role("link", name="Critic")).to_contain_text("Big · Shared with Research")
    audit(page)

    follow(page, "Back to the chat")
    pick(chat, "Critic")
    chat.send("Is this good?")
    (call := provider.next_call()).answer("No.")
    assert (call.body["model"], call.messages[0]) == (
        "big",
        ("system", "Find faults.\n\nI am Ada.\nBe brief."),
    )
    chat.expect_finished("No.")

    Client(ada, server).share(page.url.split("/")[-2], bob, "editor", confirm=True)
    chat.send("And now?")
    (call := provider.next_call()).answer("Still no.")
    assert call.messages[0] == ("system", "Find faults.")
    chat.expect_finished("No.", "Still no.")

    his = sign_in_apart(server, bob)
    pick(his, "Critic")
    his.send("And mine?")
    (call := provider.next_call()).answer("Worse.")
    assert call.messages == [("system", "Find faults."), ("user", "And mine?")]
    his.expect_finished("Worse.")
    open_settings(his, bob, "Assistants", "Critic")
    expect(his.main).to_contain_text("Find faults.")
    expect(his.button("Save")).to_have_count(0)

    open_settings(chat, ada, "Assistants", "Critic", "Delete this assistant")
    expect(chat.main).to_contain_text("The members of Research lose it too.")
    chat.button("Delete").click()
    expect(chat.main).to_contain_text("The assistant is deleted.")
    expect(chat.button("Delete all 2 replies permanently")).to_be_visible()
    follow(his.page, "Back to assistants")
    expect(his.main).not_to_contain_text("Critic")
