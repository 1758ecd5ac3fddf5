"""What a case did holds after a restore, although the journal has none of its words."""

import pytest

from accounts.models import BrowserSession
from assistant.models import Preferences, SavedAssistant
from conversations.models import Conversation
from privacy.audit import Actor
from privacy.cases.changes import _id_for_journal
from privacy.erasure.account import erase_user
from privacy.export.queue import request_export
from privacy.journal.start import apply_journal
from privacy.models import Case, Channel, ReadingPermit, SubjectRequest
from tests.harness.client import Client, text_of
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import conversation_of, exchange, places_that_hold, say
from tests.privacy.exporting import build_exports
from tests.privacy.journal.recorded import in_journal
from tests.privacy.working import finish_deleting


def test_a_restore_brings_back_no_name(root, ada, dump):
    chat, officer = conversation_of(ada), Officer(root)
    exchange(ada, chat, "Is Quokka here?", "Quokka is")
    exchange(ada, chat, "And now?", "Quokka has left", live=True)
    Preferences.objects.create(user=ada, instructions="Quokka is my client")
    assistant = SavedAssistant.objects.create(owner=ada, name="Letters", instructions="To Quokka")
    officer.search("Quokka")
    dump.take()
    Preferences.objects.update(instructions="Be brief with Quokka")
    officer.carry_out("erase", assistant)
    officer.carry_out("redact")
    officer.post("receipt/")
    dump.restore()

    apply_journal()

    dump.for_each_table("DROP TABLE dump_{0}")
    finish_deleting()
    said = [text_of(message) for message in Client(ada).messages(chat)]
    assert said == ["Is ██████ here?", "██████ is", "And now?", "██████ has left"]
    assert (Conversation.objects.get().title, SavedAssistant.objects.count()) == ("", 0)
    assert set(Preferences.objects.get().instructions) == {"█"}  # the backup's version was another
    assert (officer.case.status, places_that_hold("quokka")) == ("closed", set())
    assert [["parts", 0, 15, 3, 9]] in [facts["places"] for facts in in_journal("text_redacted")]


def test_an_id_that_may_be_a_name_stays_out_of_the_journal():
    assert "quokka" not in _id_for_journal(BrowserSession(pk="quokka"))


@pytest.mark.parametrize("backup_has_the_case", [True, False])
def test_a_restore_keeps_a_closed_cases_receipt(root, ada, dump, backup_has_the_case):
    chat = conversation_of(ada, title="Work")
    first, _ = say(ada, chat, "Quokka is late"), say(ada, chat, "Call Quokka")
    if not backup_has_the_case:
        dump.take()
    officer = Officer(root)
    officer.search("Quokka")
    if backup_has_the_case:
        dump.take()
    officer.carry_out("erase", first)
    officer.carry_out("redact")
    officer.post("receipt/")
    kept = ("redacted", "erased", "searched_at", "closed_at", "request__kind", "request__answered_on")
    before, permit = Case.objects.values(*kept).get(), ReadingPermit.objects.get()
    dump.restore()

    apply_journal()

    officer.browser.force_login(root)
    assert not officer.get("receipt/").context["receipt"].is_verified
    finish_deleting()
    page = officer.get("receipt/")
    assert (Case.objects.values(*kept).get(), before["redacted"], before["erased"]) == (before, 1, 1)
    assert (page.context["receipt"].is_verified, "A backup was restored" in page.text) == (True, True)
    reason = officer.browser.get(f"/admin/privacy/readingpermit/{permit.pk}/change/")
    assert ("its words are gone" in reason.text) != backup_has_the_case


def test_a_restore_keeps_the_register_without_its_notes(ada, bob, dump):
    dump.take()
    SubjectRequest.objects.create(kind="objection", user=bob, extended=True, notes="By letter")
    request_export(bob.pk, Actor(Channel.SETTINGS, bob))
    build_exports()
    erase_user(ada.pk, Actor(Channel.SETTINGS, ada))
    before = list(SubjectRequest.objects.order_by("kind").values())
    dump.restore()

    apply_journal()

    assert [entry["kind"] for entry in before] == ["access", "erasure", "objection"]
    assert list(SubjectRequest.objects.order_by("kind").values()) == [each | {"notes": ""} for each in before]
