import pytest

from conversations.models import Conversation
from privacy import holds
from privacy.audit import Actor
from privacy.content.reading import read_conversation
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client, text_of
from tests.privacy.cases.officer import erase_in_a_case
from tests.privacy.everything import conversation_of, exchange, places_that_hold
from tests.privacy.exporting import build_exports
from tests.privacy.permits import permit_to_read
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def officer(root):
    return Actor(Channel.ADMIN, root)


def test_reading_a_conversation_is_audited_for_each_author(root, ada, bob):
    shared = conversation_of(ada, bob)
    for author in (ada, bob):
        exchange(author, shared, f"From {author}", "Yes")

    permit = permit_to_read(root, conversation=shared)
    title, messages = read_conversation(permit, Conversation.objects.get())

    assert (title, text_of(messages[2])) == ("From ada", "From bob")
    assert set(AuditEntry.objects.filter(action="read").values_list("actor", "subject")) == {
        (root.pk, each.pk) for each in (ada, bob)
    }


def test_staff_do_not_see_restricted_words_either(officer, root, ada):
    exchange(ada, conversation := conversation_of(ada), "Quokka?", "Quokka!")
    send(ada, conversation, upload(Client(ada), b"Quokka"))
    holds.set_restriction(ada.pk, officer, on=True)

    permit = permit_to_read(root, conversation=conversation)
    assert "Quokka" not in str(read_conversation(permit, Conversation.objects.get()))


@pytest.mark.parametrize("together", [True, False])
def test_erased_words_do_not_come_back_as_the_title(officer, ada, together):
    conversation = conversation_of(ada, title="Work")
    asked = [exchange(ada, conversation, text, "Yes").message for text in ("Quokka?", "Quokka is ill")]

    for messages in [asked] if together else [[each] for each in asked]:
        erase_in_a_case(*messages)
    finish_deleting()

    assert places_that_hold("quokka") == set()


def test_an_export_that_was_waiting_is_still_built_after_a_message_is_erased(officer, ada):
    sent = exchange(ada, conversation_of(ada), "Quokka?", "Yes")
    request_export(ada.pk, officer)

    erase_in_a_case(sent.message)
    finish_deleting()
    build_exports()

    assert (ada.exports.get().status, places_that_hold("quokka")) == ("ready", set())
