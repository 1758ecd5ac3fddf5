from playwright.sync_api import expect

from assistant.models import Defaults, SavedAssistant
from tests.assistant.offers import add_model
from tests.browser.axe import audit


def pick(chat, model):
    chat.page.get_by_role("button", name="Model: ").click()
    chat.button(model).click()


def test_a_pick_lasts_for_the_conversation_and_a_regeneration_picks_once(chat, ask, provider, page):
    expect(page.locator(".composer").get_by_text("scripted")).to_be_visible()
    expect(chat.button("Model: scripted")).to_have_count(0)
    add_model(url=provider.url, label="Big")
    page.reload()
    chat.button("Model: scripted").click()
    expect(chat.button("scripted")).to_have_attribute("aria-current", "true")
    audit(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(chat.button("Model: Big")).to_be_focused()

    ask().answer("One")
    expect(chat.replies).to_contain_text("big · 7 tokens in, 3 out")
    page.reload()
    chat.button("Regenerate with…").click()
    chat.button("scripted").click()
    call = provider.next_call()
    call.say("Two")
    call.finish(tokens=None)

    expect(chat.replies).to_contain_text("out (estimated)")
    expect(chat.button("Model: Big")).to_be_visible()
    assert (call.body["model"], ask().body["model"]) == ("scripted", "big")


def test_a_message_refused_for_its_budget_or_model_can_go_to_another(chat, provider, page):
    Defaults.objects.update_or_create(pk=1, defaults={"monthly_budget": 0})
    model = add_model(url=provider.url, input_price=1)
    page.reload()
    pick(chat, "big")

    chat.send("Hello?")
    expect(chat.main).to_contain_text("Not sent. Your monthly budget of 0.00 USD is used up.")
    chat.button("Edit").click()
    model.delete()
    chat.button("Send").click()
    expect(chat.main).to_contain_text("This model is not on offer to you.")
    chat.button("Edit").click()
    pick(chat, "scripted")
    chat.button("Send").click()

    assert provider.next_call().messages[-1] == ("user", "Hello?")


def test_assistants_are_a_group_of_their_own_with_a_way_to_manage_them(chat, page, ada):
    SavedAssistant.objects.create(owner=ada, name="Critic", instructions="Find faults.")
    page.reload()
    chat.button("Model: scripted").click()

    expect(page.get_by_role("group", name="Assistants").get_by_role("button")).to_have_text(["Critic"])
    audit(page)
    page.get_by_role("link", name="Manage assistants").click()
    expect(chat.main.get_by_role("link", name="Critic")).to_be_visible()


def test_the_note_about_the_small_model_follows_the_pick(site, sign_in, ada, tmp_path):
    site.env["STEADYCHAT_MODEL"] = f"local:{tmp_path}/tiny"
    add_model()
    chat = sign_in(site.serve("--no-worker"), ada)
    expect(chat.button("Connect a better one")).to_be_visible()

    pick(chat, "big")

    expect(chat.button("Connect a better one")).to_have_count(0)
