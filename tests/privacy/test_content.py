import pytest

from conversations.models import Conversation, Message
from privacy import holds
from privacy.audit import Actor
from privacy.content.reading import read_conversation
from privacy.content.search import search_name
from privacy.erasure.content import erase_content
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client, text_of
from tests.privacy.everything import conversation_of, exchange, places_that_hold
from tests.privacy.exporting import build_exports
from tests.privacy.permits import permit_to_read
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def officer(root):
    return Actor(Channel.ADMIN, root)


def test_a_search_finds_a_name_in_titles_reasoning_and_live_replies_and_does_not_record_it(officer, ada, bob):
    titled = conversation_of(ada, title="About ZOË Quokka")
    thought = exchange(ada, titled, "Who?", "Someone").reply
    Message.objects.filter(pk=thought.pk).update(
        parts=[{"type": "reasoning", "text": "It is Zoe\u0308\nquokka."}]
    )
    live = exchange(bob, conversation_of(bob), "Who?", "zoë quokka, I think", live=True).reply

    hits = search_name(officer, " Zoë  Quokka ")

    assert {hit.message for hit in hits} == {None, thought.pk, live.pk}
    assert set(AuditEntry.objects.values_list("action", "subject")) == {
        ("search", None),
        ("read", ada.pk),
        ("read", bob.pk),
    }
    assert "privacy_auditentry" not in places_that_hold("quokka")


def test_a_name_in_a_file_is_found_with_each_message_that_holds_it_and_goes_with_them(officer, ada):
    file, conversation = upload(Client(ada), b"Guests: Zoe Quokka", "list.txt"), conversation_of(ada)
    original, edit = (send(ada, conversation, file).pk for _ in range(2))

    hits = search_name(officer, "quokka")

    assert [(hit.message, hit.excerpt) for hit in hits] == [
        (each, "list.txt: Guests: Zoe Quokka") for each in (original, edit)
    ]
    erase_content(officer, messages=[original, edit])
    finish_deleting()
    assert places_that_hold("quokka") == set()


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


def test_erasing_what_a_search_found_leaves_no_trace_and_the_rest_in_order(officer, ada):
    conversation = conversation_of(ada)
    for question, answer in (
        ("Who is Quokka?", "A person."),
        ("Who else?", "Quokka again"),
        ("Thanks", "Welcome"),
    ):
        exchange(ada, conversation, question, answer)
    request_export(ada.pk, officer)
    build_exports()

    erased = erase_content(
        officer, messages=[hit.message for hit in search_name(officer, "quokka") if hit.message]
    )
    finish_deleting()

    messages = Client(ada).messages(conversation)
    assert (erased, places_that_hold("quokka")) == (2, set())
    assert [text_of(each) for each in messages] == ["A person.", "Who else?", "Thanks", "Welcome"]
    assert [each["parent"] for each in messages] == [None, *(each["id"] for each in messages[:-1])]


def test_staff_do_not_see_restricted_words_either(officer, root, ada):
    exchange(ada, conversation := conversation_of(ada), "Quokka?", "Quokka!")
    send(ada, conversation, upload(Client(ada), b"Quokka"))
    holds.set_restriction(ada.pk, officer, on=True)

    assert search_name(officer, "quokka") == []
    permit = permit_to_read(root, conversation=conversation)
    assert "Quokka" not in str(read_conversation(permit, Conversation.objects.get()))


@pytest.mark.parametrize("together", [True, False])
def test_erased_words_do_not_come_back_as_the_title(officer, ada, together):
    conversation = conversation_of(ada, title="Work")
    asked = [exchange(ada, conversation, text, "Yes").message.pk for text in ("Quokka?", "Quokka is ill")]

    for messages in [asked] if together else [[each] for each in asked]:
        erase_content(officer, messages=messages)
    finish_deleting()

    assert places_that_hold("quokka") == set()


def test_a_search_goes_on_where_its_page_ended(officer, ada, monkeypatch):
    monkeypatch.setattr("privacy.content.search.MOST_HITS", 2)
    exchange(ada, conversation_of(ada, title="Quokka 1"), "Quokka 2", "Quokka 3")

    pages = [[hit.excerpt for hit in search_name(officer, "quokka", skip)] for skip in (0, 2)]

    assert pages == [["Quokka 1", "Quokka 2"], ["Quokka 3"]]


def test_an_export_that_was_waiting_is_still_built_after_a_message_is_erased(officer, ada):
    sent = exchange(ada, conversation_of(ada), "Quokka?", "Yes")
    request_export(ada.pk, officer)

    erase_content(officer, messages=[sent.message.pk])
    finish_deleting()
    build_exports()

    assert (ada.exports.get().status, places_that_hold("quokka")) == ("ready", set())
