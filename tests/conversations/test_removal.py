import json
import uuid

import pytest
from django.test import Client as Browser

from conversations import removal
from conversations.actions import create_conversation, destroy_conversation
from conversations.links.actions import create_link
from conversations.models import Conversation, Message, Removal
from streams.models import StreamSession
from tests.conversations.attachments.uploading import attachment_row
from tests.conversations.imports.exports import chain, chatgpt
from tests.conversations.imports.importing import bring
from tests.harness.client import Client, error_of
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import conversation_of, exchange, export_of, say, unpacked
from tests.privacy.working import run_jobs


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(removal, "MESSAGES_AT_ONCE", 2)


def lengthen(user, conversation):
    return [say(user, conversation, "Quokka") for _ in range(5)]


def test_a_long_conversation_is_out_of_reach_at_once_and_a_worker_removes_its_rows(
    transactional_db, ada, bob, root
):
    conversation = conversation_of(ada, bob, title="Quokka")
    live = exchange(bob, conversation, "Quokka?", "Quokka", live=True).reply
    first, *_ = lengthen(ada, conversation)
    _, token = create_link(ada, conversation, first.pk)
    kept = say(ada, conversation_of(ada))
    (staff := Browser()).force_login(root)

    Client(ada).succeed("DELETE", f"/api/conversations/{conversation}/")

    assert (Message.objects.count(), StreamSession.objects.get().status) == (6, "canceled")
    for client in map(Client, (ada, bob)):
        for path in (f"conversations/{conversation}", f"messages/{first.pk}", f"messages/{live.pk}/stream"):
            assert client.request("GET", f"/api/{path}/").status_code == 404
        assert client.listing("/api/conversations/?q=quokka") == []
    admin = "/admin/conversations/conversation/"
    assert {
        staff.get(path).status_code for path in (f"/shared/{token}/", f"{admin}{conversation}/read/")
    } == {404}
    (officer := Officer(root)).search("quokka")
    assert (str(conversation) in staff.get(admin).text, officer.case.findings.count()) == (False, 0)
    run_jobs(removal.remove_conversation)
    assert (Message.objects.get(), Conversation.objects.count(), Removal.objects.count()) == (kept, 1, 0)


def test_an_export_holds_nothing_of_one_that_no_worker_has_come_to(transactional_db, ada):
    lengthen(ada, conversation := conversation_of(ada))
    destroy_conversation(conversation)

    assert "Quokka" not in unpacked(export_of(ada))


def test_its_id_can_be_used_again_once_the_rows_are_gone(ada, owner):
    conversation = create_conversation(ada, key=(key := uuid.uuid4()))[0].conversation_id
    lengthen(ada, conversation)
    destroy_conversation(conversation)

    assert error_of(owner.request("POST", "/api/conversations/", {"id": str(key)})) == (503, "unavailable")
    run_jobs(removal.remove_conversation)
    assert owner.messages(owner.conversation(id=str(key))) == []


def test_importing_it_again_straight_away_brings_it_back_whole(ada):
    file = json.dumps([chatgpt(chain(6), current="m5")]).encode()
    bring(ada, file)
    destroy_conversation(ada.memberships.get().conversation_id)

    summary = bring(ada, file)

    assert (summary.messages, summary.copies, Message.objects.count()) == (6, 0, 6)


def test_a_batch_ends_early_at_long_messages_and_files(ada, conversation, monkeypatch):
    monkeypatch.setattr(removal, "MESSAGES_AT_ONCE", 100)
    monkeypatch.setattr(removal, "CHARACTERS_AT_ONCE", 1000)
    said = [
        say(ada, conversation, text) for text in ("Short", "word " * 300, "Short", "With a file", "Short")
    ]
    attachment_row(ada, "x" * 1000, message=said[3])
    ids, messages = [message.pk for message in said], Message.objects.order_by("position")

    assert removal.first_batch(messages) == ids[:2]
    assert removal.first_batch(messages[2:]) == ids[2:4]
