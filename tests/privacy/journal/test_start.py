"""Whichever way a restored database is first used, it has caught up by then."""

import threading
import uuid

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator

from accounts.models import Token, User
from chatproject.asgi import application
from privacy.audit import COMMAND
from privacy.backup.latest_journal import find_sequel
from privacy.backup.making import make_backup
from privacy.errors import PrivacyError
from privacy.journal import start
from privacy.models import Erasure
from privacy.move.archive import reading
from tests.harness.site import ROOT
from tests.privacy.journal.recorded import erased_in_journal


@pytest.fixture
def revoked(ada, dump):
    token = Token.issue(ada, "Hers")
    dump.take()
    Token.objects.all().delete()
    dump.restore()
    return token


def test_a_worker(revoked, site):
    site.worker()

    assert not Token.objects.exists()


def test_one_of_djangos_own_commands(revoked, site):
    assert site.run("dumpdata", "accounts.Token").stdout == "[]"


def test_the_application_in_another_server(revoked, monkeypatch):
    monkeypatch.setattr(start, "applied", threading.Event())
    headers = [(b"host", b"localhost"), (b"authorization", f"Bearer {revoked}".encode())]

    async def ask():
        request = HttpCommunicator(application, "GET", "/api/conversations/", headers=headers)
        response = await request.get_response(timeout=30)
        await request.wait(30)
        return response

    assert async_to_sync(ask)()["status"] == 401


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_old_ledger_is_read_in_once_however_it_was_saved(ada, bob, settings, tmp_path, encoding):
    settings.ERASURE_LEDGER, gone = tmp_path / "ledger.txt", uuid.uuid4()
    settings.ERASURE_LEDGER.write_text(f"# Ours\r\n\r\n {str(ada.pk).upper()} # Hers\r\n{gone}", encoding)

    start.apply_journal()

    assert (User.objects.get(), Erasure.objects.count()) == (bob, 2)
    assert erased_in_journal() == {str(ada.pk), str(gone)}
    assert [path.name for path in tmp_path.iterdir()] == ["ledger.txt.read"]


def test_an_old_ledger_that_is_damaged_is_named_and_erases_nobody(ada, settings, tmp_path):
    settings.ERASURE_LEDGER = tmp_path / "ledger.txt"
    settings.ERASURE_LEDGER.write_bytes(f"{ada.pk}\n".encode() + b"\xff\n")

    with pytest.raises(PrivacyError, match="Line 2 of the erasure ledger"):
        start.apply_journal()
    assert User.objects.get().is_active


def test_a_restore_knows_that_the_journal_does_not_reach_back_to_a_backup_of_the_first_release(ada, tmp_path):
    make_backup(tmp_path / "new.zip", COMMAND)

    def begins_late(path):
        with reading(path) as archive:
            return find_sequel(archive, None, may_be_lost=False).begins_late

    assert begins_late(ROOT / "tests/release/0.1.0/instance.zip")
    assert not begins_late(tmp_path / "new.zip")
