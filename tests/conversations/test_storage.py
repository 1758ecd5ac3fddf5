import json

import pytest
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext

from assistant.actions.replies import send_message
from conversations.attachments.limits import MIB
from conversations.imports.summary import ImportRefused
from conversations.models import Message, StoredBytes
from conversations.storage.quota import require_room, storage_of
from tests.conversations.attachments.uploading import post, send, upload
from tests.conversations.imports.exports import chain, chatgpt
from tests.conversations.imports.importing import bring
from tests.harness.client import Client, error_of, text_of
from tests.harness.waiting import PATIENCE
from tests.privacy.everything import conversation_of, exchange, say
from tests.streams.locks import elsewhere


@pytest.fixture(autouse=True)
def one_mebibyte(settings):
    settings.STORAGE_MIB_PER_USER = 1


def test_messages_replies_and_the_text_of_files_count_for_their_author_until_they_go(
    ada, bob, owner, editor, conversation
):
    exchange(ada, conversation, "q" * 10_000, "a" * 20_000)
    file = upload(owner, b"w" * 40_000)
    for _ in range(2):  # the second is an edit's copy, which has the text again, and shares the file
        send(ada, conversation, file)
    say(bob, conversation, "b" * 5000)

    hers, his = owner.get("/api/storage/"), editor.get("/api/storage/")

    assert (hers["text"] // 1000, hers["files"], hers["quota"]) == (70, 40_000, MIB)
    assert (hers["used"], his["used"] // 1000) == (hers["text"] + hers["files"], 5)
    owner.succeed("DELETE", f"/api/conversations/{conversation}/")
    assert (storage_of(ada.pk).used, storage_of(bob.pk).used) == (0, 0)


def test_a_reply_that_passes_the_quota_is_kept_whole_and_then_nothing_is_added(ada, bob, owner, conversation):
    say(ada, conversation, "x" * (MIB - 1000))
    sent = exchange(ada, conversation, "Why?", "a" * 5000, parent=None, client_id=(key := "0" * 32))

    assert text_of(owner.message({"id": sent.reply.pk})) == "a" * 5000
    for refused in (
        owner.request("POST", f"/api/conversations/{conversation}/messages/", {"text": "More"}),
        owner.request("POST", f"/api/messages/{sent.reply.pk}/regenerate/"),
        post(owner, b"Hello"),
    ):
        assert error_of(refused) == (400, "over_quota")
        assert "can take 1.0 MB in all" in refused.json()["error"]["message"]
    assert not send_message(ada, conversation, "Why?", client_id=key).created
    assert Message.objects.count() == 3
    Client(bob).send()
    owner.succeed("DELETE", f"/api/conversations/{conversation}/")
    owner.send()


def test_an_import_is_refused_when_it_is_full(ada, conversation):
    say(ada, conversation, "." * MIB)

    with pytest.raises(ImportRefused, match=r"can take 1\.0 MB"):
        bring(ada, json.dumps([chatgpt(chain(2), current="m1")]).encode())


def test_a_file_is_refused_if_it_fits_only_without_its_text(owner):
    refused = post(owner, b"w" * 600_000)

    assert error_of(refused) == (400, "over_quota")
    advice = "This needs 1.1 MB. The text that is read from a file counts too. Make it smaller"
    assert advice in refused.json()["error"]["message"]


def test_the_check_reads_neither_messages_nor_files(ada, conversation):
    for _ in range(5):
        say(ada, conversation)

    with CaptureQueriesContext(connection) as queries:
        require_room(ada.pk)

    [query] = queries
    assert (StoredBytes._meta.db_table in query["sql"], StoredBytes.objects.count()) == (True, 1)


def test_the_settings_page_shows_it_and_warns_before_it_is_full(ada, conversation):
    (browser := Browser()).force_login(ada)
    assert "Delete conversations to make room" not in browser.get("/settings/").text
    say(ada, conversation, "x" * 1000 * 1024)

    page = browser.get("/settings/").text.replace("\xa0", " ")

    assert ("1000.0 KB of 1.0 MB used" in page, "Delete conversations to make room" in page) == (True, True)


@pytest.mark.sqlite
def test_what_a_migration_wrote_without_the_triggers_is_counted_afterwards(ada, conversation):
    connection.cursor().execute("DROP TRIGGER conversations_message_count_insert")
    say(ada, conversation, "x" * 3000)

    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    say(ada, conversation, "x" * 4000)

    assert storage_of(ada.pk).text // 1000 == 7


@pytest.mark.postgres
def test_counting_makes_no_transaction_wait_for_another(transactional_db, ada):
    here, there = conversation_of(ada), conversation_of(ada)
    doomed = say(ada, there, "x" * 8000)

    with transaction.atomic():
        say(ada, here, "x" * 1000)
        elsewhere(Message.objects.filter(pk=doomed.pk).update, parts=[]).result(PATIENCE)

    assert storage_of(ada.pk).text // 1000 == 1
