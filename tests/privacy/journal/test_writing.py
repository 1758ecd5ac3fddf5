"""The two writes, to the database and to the journal, and what may come between them."""

import errno
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boto3
import pytest
from asgiref.sync import async_to_sync
from django.core.management import CommandError
from django.db import connection, transaction
from django.test import AsyncClient
from moto.server import ThreadedMotoServer

from accounts.models import Token
from conversations import removal
from plumbing.journal import chain, stores, sync
from plumbing.journal.chain import Journal, JournalError
from plumbing.journal.entries import Position
from plumbing.models import PendingDecision
from privacy.audit import COMMAND, Action
from privacy.journal.audit_check import check_trail
from privacy.journal.start import apply_journal
from privacy.models import AuditEntry
from tests.harness.client import Client
from tests.harness.ports import free_port
from tests.privacy.journal.recorded import in_journal
from tests.privacy.move.moving import run

KILLED_AT = """
import os, signal
from django.db import connection
from accounts.models import Token
from plumbing.journal import stores, sync
{step} = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
Token.objects.all().delete()
"""


@pytest.fixture
def bucket(settings, monkeypatch):
    (s3 := ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)).start()
    access = {"ACCESS_KEY_ID": "a", "SECRET_ACCESS_KEY": "b", "EC2_METADATA_DISABLED": "true"}
    for name, value in (access | {"ENDPOINT_URL": f"http://127.0.0.1:{port}"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    settings.JOURNAL = "s3://chat/ours/journal"
    yield (bucket := boto3.Session().resource("s3", region_name="us-east-1").create_bucket(Bucket="chat"))
    bucket.objects.delete()
    stores._connect.cache_clear()
    s3.stop()


def search(hits=0):
    COMMAND.record(Action.SEARCH, hits=hits)


def recorded_hits():
    return [facts["detail"]["hits"] for facts in in_journal("audited") if facts["action"] == "search"]


def files():
    return sorted(Path(str(Journal.configured().store)).iterdir())


def test_a_decision_that_is_rolled_back_is_not_written():
    with transaction.atomic():
        search(1)
        with transaction.atomic():
            search(2)
            transaction.set_rollback(True)
        assert recorded_hits() == []

    assert (recorded_hits(), PendingDecision.objects.count()) == ([1], 0)


@pytest.mark.parametrize(
    ("step", "is_made"), [("connection.commit", False), ("stores.Folder.create", True), ("sync._pass", True)]
)
def test_a_kill_between_the_steps_neither_loses_a_decision_nor_invents_one(step, is_made, site, ada, dump):
    Token.issue(ada, "Hers")
    dump.take()

    assert site.run("shell", "-c", KILLED_AT.format(step=step)).returncode == -signal.SIGKILL

    assert apply_journal() == 0
    assert (Token.objects.exists(), len(in_journal("row_deleted"))) == (not is_made, is_made)
    dump.restore()
    apply_journal()
    assert Token.objects.exists() != is_made


def test_a_backup_from_between_the_two_writes_does_not_make_its_decision_twice(ada, dump):
    with transaction.atomic():
        search(1)
        dump.take()
    search(2)
    dump.restore()

    assert (apply_journal(), recorded_hits(), AuditEntry.objects.count()) == (1, [1, 2], 2)


def test_an_action_is_not_acknowledged_while_the_journal_cannot_be_written(ada, settings):
    api = Client(ada)
    conversation = api.conversation()
    (obstacle := Path(settings.JOURNAL)).touch()

    response = api.request("DELETE", f"/api/conversations/{conversation}/")

    obstacle.unlink()
    assert (response.status_code, response.json()["error"]["message"]) == (503, sync.NOT_WRITTEN)
    sync.catch_up()
    assert in_journal("conversation_deleted") == [{"conversation": str(conversation)}]


def test_a_deletion_finishes_without_the_journal_and_succeeds_if_it_made_the_room(ada, settings, monkeypatch):
    api = Client(ada)
    conversation = api.conversation()
    (obstacle := Path(settings.JOURNAL)).touch()
    monkeypatch.setattr(removal, "release_space_if_full", obstacle.unlink)

    assert api.request("DELETE", f"/api/conversations/{conversation}/").status_code == 204
    assert in_journal("conversation_deleted") == [{"conversation": str(conversation)}]


def test_a_page_says_so_too(ada, settings):
    (browser := AsyncClient()).force_login(ada)
    (obstacle := Path(settings.JOURNAL)).touch()

    response = async_to_sync(browser.post)("/accounts/logout/")

    obstacle.unlink()
    assert (response.status_code, sync.NOT_WRITTEN in response.text) == (503, True)


def test_a_process_starts_though_the_disk_has_no_room_for_a_pending_decision(monkeypatch):
    def create(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(stores.Folder, "create", create)
        with pytest.raises(JournalError):
            search(1)
        assert apply_journal() == 0

    assert (apply_journal(), recorded_hits()) == (0, [1])


@pytest.mark.parametrize("place", ["folder", "bucket"])
def test_many_writers_make_one_chain_with_each_decision_once(place, request, monkeypatch, dump):
    if place == "bucket":
        request.getfixturevalue("bucket")
    monkeypatch.setattr(chain, "ENTRIES_PER_PACK", 3)
    dump.take()

    def decide(hits):
        try:
            search(hits)
            return hits in recorded_hits()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(decide, range(16)))
    for _ in range(2):
        Journal.configured().pack()

    assert sorted(recorded_hits()) == list(range(16))
    assert sum(name.endswith(".json") for name in Journal.configured().names()) <= 3
    dump.restore()
    assert (apply_journal(), AuditEntry.objects.count()) == (16, 16)


def test_an_old_copy_that_is_unpacked_over_the_journal_takes_nothing_away(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(chain, "ENTRIES_PER_PACK", 2)
    search(0)
    shutil.copytree(settings.JOURNAL, tmp_path / "old")
    for hits in range(1, 5):
        search(hits)
        Journal.configured().pack()

    shutil.copytree(tmp_path / "old", settings.JOURNAL, dirs_exist_ok=True)

    assert recorded_hits() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("words", ["Ada Lovelace", "ada@example.org", ["Müller"], {"two words": 1}])
def test_words_are_refused(words):
    with pytest.raises(ValueError, match="no words"):
        search(words)
    assert not AuditEntry.objects.exists()


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda file: file.unlink(), "entry 2 is missing"),
        (lambda file: file.write_bytes(b""), "002.json has been changed"),
        (lambda file: file.write_text(file.read_text().replace('"hits":1', '"hits":7')), "has been changed"),
    ],
)
def test_nothing_starts_on_a_restored_database_while_the_journal_is_damaged(damage, named, dump):
    dump.take()
    for hits in range(3):
        search(hits)
    damage(files()[1])
    dump.restore()

    with pytest.raises(JournalError, match=named):
        apply_journal()


def test_a_kind_of_decision_from_a_newer_release_is_not_skipped(dump):
    dump.take()
    PendingDecision.objects.create(kind="project_deleted", facts={})
    sync.catch_up()
    dump.restore()

    with pytest.raises(JournalError, match="project_deleted"):
        apply_journal()
    assert sync.position() == Position()


def test_a_lost_journal_stops_every_start_until_the_operator_accepts_the_gap(dump):
    search(1)
    dump.take()
    search(2)
    with pytest.raises(CommandError, match="lacks nothing"):
        run("resume_journal", "--yes")
    files()[-1].unlink()
    with pytest.raises(JournalError, match="resume_journal"):
        apply_journal()

    run("resume_journal", "--yes")

    assert (apply_journal(), list(check_trail().problems())) == (0, [])
    dump.restore()
    apply_journal()
    assert sorted(AuditEntry.objects.values_list("action", flat=True)) == ["journal_lost", "search", "search"]
