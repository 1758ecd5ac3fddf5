import contextlib
from datetime import timedelta
from unittest.mock import Mock

import boto3
import psycopg
import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone
from moto.server import ThreadedMotoServer

from accounts.models import User
from conversations.attachments import discarding, limits
from conversations.attachments import upload as uploads
from conversations.models import Attachment, Conversation, DiscardedFile, Message
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from privacy.retention import apply_retention
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import (
    attachment_row,
    body_of,
    post,
    send,
    stored_files,
    upload,
)
from tests.harness.client import Client, error_of
from tests.harness.ports import free_port
from tests.privacy.cases.officer import erase_in_a_case
from tests.privacy.everything import export_of

pytestmark = pytest.mark.django_db(transaction=True)


def age(*models, days):
    for model in models:
        model.objects.update(created_at=timezone.now() - timedelta(days=days))


def delete_conversation(api, message):
    api.succeed("DELETE", f"/api/conversations/{message.conversation_id}/")


def erase_message(api, message):
    erase_in_a_case(message)


def outlive_retention(api, message):
    age(Conversation, Message, days=2)
    apply_retention()


def erase_account(api, message):
    erase_user(api.user.pk, COMMAND)


@pytest.mark.parametrize("end", [delete_conversation, erase_message, outlive_retention, erase_account])
def test_a_file_and_its_picture_go_with_their_message(api, ada, bob, settings, end):
    settings.RETENTION_DAYS = 1
    kept = upload(Client(bob))
    message = send(ada, api.conversation(), upload(api, samples.image("PNG")))
    assert len(stored_files()) == 3

    end(api, message)

    assert (stored_files(), DiscardedFile.objects.count()) == ([kept["id"]], 0)


def test_a_file_that_is_sent_again_stays_until_the_last_of_its_messages_goes(api, ada):
    file = upload(api)
    first, second = (send(ada, api.conversation(), file) for _ in range(2))

    delete_conversation(api, first)

    assert api.request("GET", file["url"]).status_code == 404
    assert body_of(api.request("GET", second.parts[0]["url"])) == b"Hello"
    delete_conversation(api, second)
    assert stored_files() == []


def test_a_deletion_that_is_rolled_back_keeps_the_file(api):
    file = upload(api)

    with transaction.atomic():
        Attachment.objects.all().delete()
        transaction.set_rollback(True)
    discarding.delete_discarded()

    assert stored_files() == [file["id"]]


@pytest.mark.parametrize("failure", [OSError, SystemExit])
def test_a_worker_deletes_what_a_failure_or_a_crash_after_the_commit_left(api, monkeypatch, failure):
    def fail(name):
        raise failure

    file = upload(api)
    with monkeypatch.context() as patch, contextlib.suppress(SystemExit):
        patch.setattr(default_storage, "delete", fail)
        Attachment.objects.all().delete()
    assert (Attachment.objects.count(), stored_files()) == (0, [file["id"]])

    discarding.delete_discarded()

    assert (stored_files(), DiscardedFile.objects.count()) == ([], 0)


def test_a_file_that_cannot_be_deleted_is_not_forgotten_when_another_goes(api, monkeypatch):
    stuck, other = upload(api), upload(api)
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "delete", Mock(side_effect=OSError))
        api.succeed("DELETE", stuck["url"])
    api.succeed("DELETE", other["url"])

    discarding.delete_discarded()

    assert stored_files() == []


def test_an_attachment_without_a_file_leaves_the_worker_nothing_to_do(ada):
    attachment_row(ada).delete()

    assert not DiscardedFile.objects.exists()


def test_an_upload_that_an_erasure_overtakes_leaves_no_file(api, ada, monkeypatch):
    store = uploads.store
    monkeypatch.setattr(uploads, "store", lambda *given: (erase_user(ada.pk, COMMAND), store(*given)))

    post(api, b"Hello")

    assert (User.objects.count(), stored_files()) == (0, [])


def test_only_its_uploader_removes_a_file_and_only_while_it_is_unsent(api, ada, bob):
    unsent, sent = upload(api), upload(api)
    send(ada, api.conversation(), sent)

    assert error_of(Client(bob).request("DELETE", unsent["url"])) == (404, "not_found")
    assert error_of(api.request("DELETE", sent["url"])) == (409, "already_sent")
    assert api.request("DELETE", unsent["url"]).status_code == 204
    assert stored_files() == [sent["id"]]


def test_unsent_files_expire_unless_a_hold_keeps_them(api, ada, make_user):
    holder = Client(make_user("hal", legal_hold=True))
    _, sent, held = upload(api), upload(api), upload(holder)
    send(ada, api.conversation(), sent)
    age(Attachment, days=limits.UNSENT_DAYS)
    recent = upload(api)

    discarding.expire_unsent()

    assert error_of(holder.request("DELETE", held["url"])) == (409, "preserved")
    assert stored_files() == sorted(file["id"] for file in (sent, held, recent))


def test_unsent_files_expire_however_many_there_are(api, monkeypatch):
    monkeypatch.setattr(discarding, "ROWS_AT_ONCE", 2)
    for _ in range(3):
        upload(api)
    age(Attachment, days=limits.UNSENT_DAYS)

    discarding.expire_unsent()

    assert stored_files() == []


@pytest.mark.postgres
def test_expiry_passes_over_a_file_that_is_being_sent(api):
    being_sent, _ = upload(api), upload(api)
    age(Attachment, days=limits.UNSENT_DAYS)

    with psycopg.connect(**connection.get_connection_params()) as sender:
        sender.execute("SELECT 1 FROM conversations_attachment WHERE id = %s FOR UPDATE", [being_sent["id"]])
        discarding.expire_unsent()

    assert stored_files() == [being_sent["id"]]


@pytest.fixture
def bucket(settings):
    (s3 := ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)).start()
    place = {"endpoint_url": f"http://127.0.0.1:{port}", "region_name": "us-east-1"}
    options = place | {"bucket_name": "files", "access_key": "a", "secret_key": "b"}
    settings.STORAGES = settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    }
    keys = {"aws_access_key_id": "a", "aws_secret_access_key": "b"}
    yield boto3.resource("s3", **place, **keys).create_bucket(Bucket="files")
    s3.stop()


def test_files_in_a_bucket_are_served_exported_and_deleted(api, ada, bob, bucket):
    file = upload(api, content := samples.image("PNG"), "a.png")
    message = send(ada, api.conversation(), file)

    assert len(list(bucket.objects.all())) == 2
    assert body_of(api.request("GET", file["url"])) == content
    assert export_of(ada).read(f"files/{file['id']}-a.png") == content
    api.share(message.conversation_id, bob, "viewer")
    drawn, stored = (body_of(Client(bob).request("GET", file["url"])) for _ in range(2))
    assert (drawn[:4], stored, len(list(bucket.objects.all()))) == (b"\x89PNG", drawn, 3)
    delete_conversation(api, message)
    assert list(bucket.objects.all()) == []
