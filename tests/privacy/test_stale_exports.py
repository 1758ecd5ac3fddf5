"""A stored export goes when something in it is deleted."""

import threading
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from accounts.models import SignIn
from assistant.models import Preferences, SavedAssistant
from conversations import actions, deleting
from conversations.models import Conversation, Message
from plumbing.jobs import periodic
from privacy.audit import Actor
from privacy.export import builder, queue, stale
from privacy.export.archive import write_export
from privacy.models import Channel, Export
from privacy.retention import apply_retention
from streams.log.ending import Ending, end
from streams.models import FrameBatch
from tests.conftest import PASSWORD
from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client
from tests.privacy.everything import conversation_of, exchange, say, unpacked
from tests.privacy.exporting import build_exports

pytestmark = pytest.mark.django_db(transaction=True)


def stored_export(user):
    export = queue.request_export(user.pk, Actor(Channel.SETTINGS, user))
    build_exports()
    return export


def outcome(export):
    stale.check_exports()
    return *Export.objects.values_list("status", "gone_because").get(pk=export.pk), default_storage.exists(
        export.file.name
    )


def expire_a_temporary_chat(_):
    old = timezone.now() - timedelta(days=2)
    Conversation.objects.filter(temporary=True).update(created_at=old)
    Message.objects.update(created_at=old)
    apply_retention()


DELETIONS = [
    ("messages", lambda it: deleting.delete_message(it.ada, it.message.pk)),
    ("conversations", lambda it: actions.delete_conversation(it.bob, it.shared)),
    ("conversations", expire_a_temporary_chat),
    ("conversations", lambda it: actions.update_conversation(it.ada, it.own, title="Another")),
    ("attachments", lambda it: it.ada.attachments.all().delete()),
    ("assistants", lambda it: SavedAssistant.objects.all().delete()),
    ("preferences", lambda it: Preferences.objects.update(instructions="")),
    ("messages", lambda it: it.ada.messages.update(parts=[{"type": "text", "text": "█████"}])),
]


@pytest.mark.parametrize(("rule", "delete"), DELETIONS)
def test_it_goes_whatever_is_deleted_and_by_whom(ada, bob, eve, rule, delete):
    own, shared = conversation_of(ada, title="Mine"), conversation_of(bob, ada)
    message = say(ada, own)
    for conversation in (shared, conversation_of(ada, temporary=True)):
        say(ada, conversation)
    upload(Client(ada), b"Notes")
    SavedAssistant.objects.create(owner=ada, name="Editor")
    Preferences.objects.create(user=ada, instructions="Be brief.")
    hers, anothers = stored_export(ada), stored_export(eve)

    delete(SimpleNamespace(ada=ada, bob=bob, own=own, shared=shared, message=message))

    assert (outcome(hers), outcome(anothers)) == (("gone", rule, False), ("ready", "", True))


def test_it_stays_while_life_goes_on(ada, bob):
    shared = conversation_of(bob, ada, title="His")
    his = say(bob, shared)
    live = exchange(ada, shared, "Why?", "Because", live=True)
    SignIn.objects.create(user=ada, address="192.0.2.1")
    export = stored_export(ada)

    end(live.reply.pk, Ending.complete({"finishReason": "stop"}))
    exchange(ada, shared, "And then?", "More")
    actions.update_conversation(bob, shared, title="Still his")
    deleting.delete_message(bob, his.pk)
    for expiring in (FrameBatch, SignIn):
        expiring.objects.all().delete()
    autodiscover_modules("jobs")
    for job in periodic.jobs.values():  # a job that merges or prunes rows must not cost anyone their export
        job.work()

    assert outcome(export) == ("ready", "", True)


def test_it_is_not_handed_over_before_a_worker_has_noticed_and_the_page_says_why(client, ada):
    message = say(ada, conversation_of(ada))
    export = stored_export(ada)
    client.force_login(ada)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    deleting.delete_message(ada, message.pk)

    page = client.get(f"/settings/export/{export.pk}/", follow=True).text

    assert "replaced afterwards. The change was in this part of your data: “Your messages" in page
    assert not default_storage.exists(export.file.name)


def test_one_that_an_earlier_release_built_cannot_be_checked_and_goes(ada):
    export = stored_export(ada)
    Export.objects.update(inventory=None)

    assert outcome(export) == ("gone", "", False)


@pytest.mark.parametrize("deletions", [1, builder.BUILDS])
def test_what_is_deleted_while_it_is_built_is_never_stored(ada, monkeypatch, deletions):
    conversation = conversation_of(ada, title="Mine")
    doomed = [say(ada, conversation, "Quokka").pk for _ in range(deletions)]

    def delete_one():
        deleting.delete_message(ada, doomed.pop())
        connection.close()

    def meanwhile(done, total):
        if done == 1 and doomed:
            (thread := threading.Thread(target=delete_one)).start()
            thread.join()

    monkeypatch.setattr(builder, "write_export", lambda user, file, _: write_export(user, file, meanwhile))
    export = stored_export(ada)

    if deletions < builder.BUILDS:
        assert "Quokka" not in unpacked(zipfile.ZipFile(Export.objects.get(status="ready").file))
    else:
        assert outcome(export) == ("gone", "messages", False)


@pytest.mark.parametrize("whole", [True, False], ids=["conversation", "message"])
def test_a_deletion_in_a_chat_does_not_wait_for_the_exports_turn(ada, bob, eve, whole):
    actions.share(ada, chat := conversation_of(ada), "bob", "editor")
    message, his = say(bob, chat, "Mine"), stored_export(bob)
    stored_export(eve)
    Export.objects.update(check_at=timezone.now() + timedelta(hours=1))

    actions.delete_conversation(ada, chat) if whole else deleting.delete_message(bob, message.pk)

    assert [export.user for export in stale.due()] == [bob]
    stale.check_exports()
    assert not default_storage.exists(his.file.name)
