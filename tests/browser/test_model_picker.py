from playwright.sync_api import expect

from assistant.models import Defaults, SavedAssistant
from tests.assistant.chat_models import add_model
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


def test_a_message_refused_for_its_budget_can_go_to_a_free_model(chat, provider, page):
    Defaults.objects.update_or_create(pk=1, defaults={"monthly_budget": 0})
    add_model(url=provider.url, input_price=1)
    add_model("gift", url=provider.url, free=True)
    page.reload()

    chat.send("Hello?")
    expect(chat.main).to_contain_text("Not sent. Your monthly budget of 0.00 USD is used up.")
    chat.button("Edit").click()
    pick(chat, "gift")
    chat.button("Send").click()

    assert provider.next_call().messages[-1] == ("user", "Hello?")


def test_a_refused_message_stays_above_what_is_sent_after_it(chat, provider, page):
    Defaults.objects.update_or_create(pk=1, defaults={"monthly_budget": 1})
    add_model(url=provider.url, input_price=100, output_price=1)
    page.reload()
    chat.send("word " * 10_000)
    expect(chat.main).to_contain_text("Not sent.")

    chat.send("Shorter?")
    provider.next_call().answer("Yes.")

    expect(chat.main.get_by_role("article")).to_contain_text(["Not sent.", "Shorter?", "Yes."])


def test_an_open_page_shows_that_its_model_is_withdrawn_and_sends_nothing_until_another_is_chosen(
    chat, server, ask, provider, page, root, sign_in_apart
):
    model, _ = (add_model(url=provider.url, provider=name) for name in ("house", "cloud"))
    page.reload()
    pick(chat, "big (house)")
    ask().answer("One")
    expect(chat.replies).to_contain_text("One")

    admin = sign_in_apart(server, root).page
    admin.goto(f"{server.url}/admin/assistant/chatmodel/{model.pk}/change/")
    admin.get_by_label("Enabled").uncheck()
    admin.get_by_role("button", name="Save", exact=True).click()

    expect(chat.main).to_contain_text("is not on offer to you")
    chat.send("Two")
    expect(chat.button("Send")).to_be_disabled()
    audit(page)
    chat.button("Choose a model").click()
    chat.button("scripted").click()
    chat.button("Send").click()
    assert (provider.next_call().body["model"], len(provider.calls)) == ("scripted", 2)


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
