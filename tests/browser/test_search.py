import uuid

from playwright.sync_api import expect

from benchmarks.page.history import add_conversation
from conversations.models import Member
from tests.browser.axe import audit
from tests.conversations.search.writing import write
from tests.harness.waiting import eventually
from tests.privacy.cases.officer import erase_in_a_case

HIGHLIGHTED = "[...CSS.highlights.get('found')].map(String)"


def test_a_hit_leads_to_its_message_on_any_branch_and_so_does_its_address(chat, page, server, ada):
    long = add_conversation(ada.username, length=130, current=130)
    early, fork = long.messages.filter(position__in=[4, 8]).order_by("position")
    aside = write(ada, long.pk, "Filler.\n\n" * 60 + "🎉 A <b>Crème</b> brûlée.", fork, "assistant")
    recipes = [write(ada, long.pk, f"Creme number {number}", aside) for number in range(4)]
    marked, hits = chat.main.locator(".marked"), chat.sidebar.locator(".hits").get_by_role("link")

    page.goto(f"{server.url}/c/{long.pk}/?message={early.pk}")
    expect(marked).to_have_text("What does step 2 do?")
    expect(marked).to_be_in_viewport()
    expect(chat.questions.last).to_have_text("What does step 64 do?")

    chat.sidebar.get_by_role("searchbox").fill("crem")
    expect(hits).to_have_text([f"Creme number {number}" for number in (3, 2, 1)])
    chat.button("More in this conversation").press("Enter")
    expect(hits.nth(3)).to_be_focused()
    expect(hits.last.locator("mark")).to_have_text("Crèm")
    hits.last.press("Enter")
    expect(marked.get_by_text("A <b>Crème</b> brûlée.")).to_be_in_viewport()
    expect(marked).to_be_focused()
    expect(page).to_have_url(f"{server.url}/c/{long.pk}/?message={aside.pk}")
    assert page.evaluate(HIGHLIGHTED) == ["Crèm"]
    assert Member.objects.get().current == recipes[-1]
    audit(page)

    page.go_back()
    expect(marked).to_have_text("What does step 2 do?")
    expect(marked).to_be_in_viewport()

    erase_in_a_case(recipes[0])
    chat.choose("Pin", "130 messages")  # any event will do; without Redis, this process can send none
    expect(hits).to_have_count(4)

    page.goto(f"{server.url}/c/{long.pk}/?message={recipes[1].pk}")
    expect(marked).to_contain_text("Creme number 1")
    chat.button("Next version").last.click()
    expect(page).to_have_url(f"{server.url}/c/{long.pk}/")
    page.goto(f"{server.url}/c/{long.pk}/?message={recipes[2].pk}")
    expect(marked).to_contain_text("Creme number 2")
    chat.send("Onwards")
    expect(chat.button("Stop")).to_be_visible()
    eventually(lambda: not page.evaluate("Object.keys(localStorage).some((key) => key.includes(':unsent:'))"))
    expect(page).to_have_url(f"{server.url}/c/{long.pk}/")

    page.goto(f"{server.url}/c/{long.pk}/?message={uuid.uuid4()}")
    expect(chat.main.get_by_role("alert")).to_have_text("That message is no longer here.")
    expect(chat.questions.last).to_have_text("Onwards")
