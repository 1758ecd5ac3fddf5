from pathlib import Path

from playwright.sync_api import expect

from privacy.audit import COMMAND
from privacy.cases import actions
from privacy.erasure.account import erase_users
from privacy.models import Case, SubjectRequest
from tests.browser.axe import audit
from tests.harness.client import Client, text_of
from tests.harness.waiting import eventually
from tests.privacy.everything import conversation_of, exchange


def test_an_officer_answers_a_customer_who_has_no_account(page, sign_in, server, root, ada):
    chat = conversation_of(ada)
    exchange(ada, chat, "Write a reminder to Mueller, Juergen", "Where does he live?")
    exchange(ada, chat, "Lindenweg 5", "Here is the letter.")
    visited = []
    page.on("request", lambda request: visited.append(request.url))
    sign_in(server, root).button("root").click()
    for name in ("Administration", "Requests", "Add request"):
        page.get_by_role("link", name=name, exact=True).first.click()
    page.get_by_label("Kind").select_option("erasure")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Open a case").click()
    page.get_by_label("Why do you need").fill("A customer asked to be forgotten")
    page.get_by_role("button", name="Continue").click()

    page.get_by_label("Names and aliases").fill("Jürgen Müller")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("button", name="Tick all that hold a name").click()
    page.get_by_role("article").filter(has_text="Lindenweg 5").get_by_role("checkbox").check()
    page.get_by_role("button", name="Search again").click()
    expect(page.get_by_text("Saved ticks: 3 of 5")).to_be_visible(timeout=30_000)
    audit(page)
    page.get_by_role("button", name="Art. 15 copy").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the copy").click()
    page.get_by_role("link", name="Back to the case").click()
    page.get_by_role("button", name="Erase…").click()
    page.get_by_role("button", name="Erase permanently").click()
    page.get_by_role("link", name="See the receipt").click()
    page.get_by_role("button", name="Close the case").click()

    expect(page.get_by_role("status")).to_contain_text("Verified", timeout=30_000)
    copy = Path(download.value.path()).read_text()
    assert ("Lindenweg 5" in copy, "Where does he live" in copy) == (True, False)
    assert [text_of(message) for message in Client(ada, server).messages(chat)] == []
    assert not any("ller" in url for url in visited)
    assert "ller" not in server.output.replace("caller", "")


def test_what_a_job_redacts_or_erases_leaves_an_open_tab(page, sign_in, server, ada, bob):
    shared, request = conversation_of(ada, bob), SubjectRequest.objects.create(kind="erasure").pk
    exchange(ada, shared, "Quokka is late", "Call Quokka")
    exchange(bob, shared, "Goodbye", "Farewell")
    actions.search_for(COMMAND, request, "Quokka")
    chat = sign_in(server, ada)
    page.goto(f"{server.url}/c/{shared}/")
    expect(chat.answers).to_have_text(["Call Quokka", "Farewell"])

    eventually(Case.objects.filter(status="ready").exists)
    actions.tick_hits(request)
    case = Case.objects.get()

    actions.change_ticked(COMMAND, case, "redact", str(case.version))
    expect(chat.answers).to_have_text(["Call ██████", "Farewell"], timeout=30_000)
    expect(page.get_by_text("Quokka")).to_have_count(0)

    erase_users([bob.pk], COMMAND, wait=False)
    expect(chat.questions).to_have_text(["██████ is late"], timeout=30_000)
