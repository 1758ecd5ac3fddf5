"""What a case did holds after a restore, although the journal has none of its words."""

from assistant.models import Preferences, SavedAssistant
from conversations.models import Conversation
from privacy.cases.changes import _id_for_journal
from privacy.journal.start import apply_journal
from tests.harness.client import Client, text_of
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import conversation_of, exchange, places_that_hold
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
    assert "quokka" not in _id_for_journal("quokka")
