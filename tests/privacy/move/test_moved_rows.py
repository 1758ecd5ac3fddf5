import tracemalloc
import uuid

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType

from accounts.models import BrowserSession, User
from assistant.models import Usage
from conversations.models import Conversation, Message
from conversations.storage.quota import storage_of
from privacy.audit import COMMAND, Action
from privacy.erasure.account import erase_user
from privacy.journal.audit_check import check_trail
from privacy.models import AuditEntry
from privacy.move.arrival import import_instance
from privacy.move.departure import export_instance
from streams import log
from streams.actions import fence
from streams.errors import Gone
from streams.models import FrameBatch, StreamSession
from tests.harness.client import Client, text_of
from tests.harness.site import Site
from tests.harness.waiting import PATIENCE
from tests.privacy.everything import fill_every_model
from tests.privacy.journal.recorded import erased_in_journal
from tests.privacy.move.moving import USERS, every_row, forge, half_said, refusal, run
from tests.streams.engine import Engine
from tests.streams.locks import elsewhere, idle_milliseconds_allowed


@pytest.fixture
def every_model(make_user):
    fill_every_model(make_user("zoe"), "zebra")
    fence(StreamSession.objects.all())


def test_every_value_is_equal_afterwards(every_model, lived_in, leave):
    run("import_instance", leave())

    assert all(leave.rows.values())
    assert every_row() == leave.rows
    assert StreamSession.objects.filter(error__isnull=False).count() == 1  # JSON's null is not SQL's


@pytest.mark.postgres
@pytest.mark.everything
def test_every_value_is_equal_after_a_move_to_sqlite_and_back(every_model, lived_in, leave, tmp_path):
    with Site(tmp_path, {"STEADYCHAT_HOME": str(tmp_path / "sqlite")}) as sqlite:
        for command in (
            ["migrate"],
            ["import_instance", leave()],
            ["export_instance", "--output", "back.zip"],
        ):
            assert (result := sqlite.run(*command)).returncode == 0, result.stderr

    run("import_instance", tmp_path / "back.zip")

    assert every_row() == leave.rows


def test_new_rows_get_ids_after_those_that_moved(lived_in, leave):
    run("import_instance", leave())

    assert EmailAddress.objects.create(user=User.objects.first(), email="new@example.org").pk > 700


def test_permissions_are_found_by_name_and_stale_ones_are_kept(ada, leave):
    (permission := Permission.objects.get(codename="erase_user")).delete()
    permission.pk = 9000
    permission.save()
    removed = ContentType.objects.create(pk=9000, app_label="removed", model="thing")
    ada.user_permissions.add(permission, removed.permission_set.create(codename="use_thing"))

    run("import_instance", leave())

    assert User.objects.get().get_all_permissions() == {"privacy.erase_user", "removed.use_thing"}
    assert Permission.objects.get(codename="erase_user").pk != 9000


def test_an_unfinished_reply_arrives_failed_with_its_text_and_its_usage(ada, leave):
    client = Client(ada)
    live, queued = half_said(client), client.send()
    Usage.objects.create(user=ada, reply_id=live, input_tokens=5)

    said = run("import_instance", leave())

    message = client.message({"id": live})
    assert (message["status"], message["error"]["code"]) == ("failed", "moved")
    assert message["parts"] == [{"type": "text", "text": "half said", "state": "done"}]
    assert message["metadata"]["usage"] == {"inputTokens": 5, "outputTokens": 3, "estimated": True}
    assert Usage.objects.get().output_tokens == 3
    assert client.message(queued)["status"] == "failed"
    assert not StreamSession.objects.exclude(lease_expires_at=None).exists()
    assert "with their text so far: 2." in said


def test_every_cursor_of_an_unfinished_reply_is_told_that_its_frames_are_gone(ada, leave):
    live = half_said(Client(ada))

    run("import_instance", leave())

    assert not FrameBatch.objects.exists()
    for cursor in [*range(20), 250_000]:
        with pytest.raises(Gone):
            log.states([live])[live].check(cursor)


def test_an_export_is_of_one_moment_and_holds_no_writer_up(ada, provider, settings, installation, tmp_path):
    settings.PROVIDER_ACCESS = {"openai": {"base_url": provider.url}}
    client = Client(ada)
    reply = client.send()

    def go_on_chatting():
        call.say(" and the rest")
        call.finish()
        client.ended(reply)
        client.conversation()

    with Engine(), (path := tmp_path / "instance.zip").open("wb") as output:
        (call := provider.next_call()).say("half")
        client.until_text(reply, "half")
        export_instance(output, lambda done, _: done == 1 and elsewhere(go_on_chatting).result(PATIENCE))
    assert Conversation.objects.count() == 2
    installation()
    run("import_instance", path)

    message = Client(ada).message(reply)
    assert (message["status"], text_of(message), Conversation.objects.count()) == ("failed", "half", 1)


def test_what_depends_on_the_secret_key_stays_behind(ada, client, leave, settings):
    client.force_login(ada)
    by_token = Client(ada)
    path, settings.SECRET_KEY = leave(), "another key"

    said = run("import_instance", path)

    assert "sign in again" in said
    assert not BrowserSession.objects.exists()
    assert by_token.listing("/api/conversations/") == []
    assert run("add_token", "ada")  # which checks the key's fingerprint


def test_the_journal_moves_and_the_new_installation_goes_on_from_its_end(ada, bob, leave):
    erase_user(ada.pk, COMMAND)
    run("import_instance", leave())

    erase_user(bob.pk, COMMAND)

    assert erased_in_journal() == {str(ada.pk), str(bob.pk)}
    assert (check_trail().checked, list(check_trail().problems())) == (2, [])


def test_a_move_that_keeps_its_home_applies_what_was_decided_after_the_export(ada, bob, tmp_path):
    run("export_instance", "--output", path := tmp_path / "instance.zip")
    erase_user(ada.pk, COMMAND)
    run("flush", "--no-input")

    assert "now applied: " in run("import_instance", path)
    assert User.objects.get() == bob


def test_an_installation_with_a_journal_of_its_own_takes_no_other(ada, leave):
    COMMAND.record(Action.SEARCH)
    path = leave()
    COMMAND.record(Action.SEARCH)
    run("flush", "--no-input")

    assert "belongs to other data" in refusal(path)


def test_the_export_is_audited(tmp_path):
    run("export_instance", "--output", tmp_path / "instance.zip")

    assert list(AuditEntry.objects.values_list("action", "channel")) == [("export_instance", "command")]


@pytest.mark.everything
def test_memory_does_not_grow_with_the_rows(ada, installation, tmp_path):
    conversation, parts = Conversation.objects.create(), [{"type": "text", "text": "x" * 20_000}]
    Message.objects.bulk_create(
        (Message(conversation=conversation, author=ada, position=n, parts=parts) for n in range(2000)), 100
    )

    def peak(*command):
        tracemalloc.start()
        try:
            run(*command)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peaks = [peak("export_instance", "--output", path := tmp_path / "instance.zip")]
    installation()
    peaks += [peak("import_instance", path)]

    assert Message.objects.count() == 2000
    assert max(peaks) < 30_000_000  # the rows hold 40 MB


@pytest.mark.parametrize("replacing", [(b"[", b"{"), (b'"ada",', b""), (b"false", b'"maybe"')])
def test_a_row_that_does_not_fit_is_refused(ada, leave, replacing):
    forge(path := leave(), entry=USERS, replacing=replacing)

    assert "does not fit its table" in refusal(path)


def test_a_key_that_leads_nowhere_is_refused(lived_in, ada, leave):
    forge(path := leave(), entry=USERS, replacing=(str(ada.pk).encode(), str(uuid.uuid4()).encode()))

    assert "contradict each other" in refusal(path)


@pytest.mark.postgres
@pytest.mark.parametrize("name", [b"a" * 200, b"a\\u0000"])
def test_a_value_that_only_sqlite_stores_is_refused_and_not_cut(ada, bob, leave, name):
    forge(path := leave(), entry=USERS, replacing=(b'"ada"', b'"' + name + b'"'))

    assert "refuses a row of accounts.user" in refusal(path)


@pytest.mark.postgres
def test_an_import_may_idle_for_days_while_files_are_copied(ada, leave):
    allowed = []

    import_instance(leave(), lambda *_: allowed.append(idle_milliseconds_allowed()))

    assert min(allowed) > 7 * 24 * 3_600_000


def test_storage_is_counted_as_before_and_goes_on_being_counted(ada, leave):
    Client(ada).send("Walruses?")
    before = storage_of(ada.pk).used

    run("import_instance", leave())

    assert storage_of(ada.pk).used == before > 0
    Client(ada).send("Narwhals?")
    assert storage_of(ada.pk).used == 2 * before
