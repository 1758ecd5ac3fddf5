import os
import uuid
from unittest.mock import Mock

import pytest
from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from accounts.models import User
from privacy.audit import COMMAND
from privacy.erasure import ledger
from privacy.erasure.repeat import repeat_erasures
from privacy.models import Erasure
from tests.privacy.erasure.refusals import refusal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_ledger_reads_the_same_however_it_was_saved(ada, tmp_path, encoding):
    (path := tmp_path / "ledger.txt").write_text(
        f"# Ours\r\n\r\n {str(ada.pk).upper()} # Hers # too\r\n", encoding
    )

    assert ledger.read(path) == {ada.pk}


def test_a_ledger_behind_a_link_is_written_where_the_link_leads(ada, settings, tmp_path):
    settings.ERASURE_LEDGER = tmp_path / "link"
    settings.ERASURE_LEDGER.symlink_to(safe := tmp_path / "safe")

    ledger.write(ada.pk)

    assert ledger.read(safe) == {ada.pk}


def test_a_ledger_that_is_missing_or_damaged_is_named_and_erases_nobody(ada, tmp_path):
    path = tmp_path / "ledger.txt"
    missing = f"The erasure ledger {path} cannot be read: No such file or directory."
    assert refusal(repeat_erasures, COMMAND, path) == missing

    path.write_bytes(f"{ada.pk}\n".encode() + b"\xff\n")

    assert (
        refusal(repeat_erasures, COMMAND, path) == f"Line 2 of the erasure ledger {path} is not a user's id."
    )
    assert User.objects.get().is_active


def test_a_write_keeps_what_the_file_and_the_database_know():
    ids = sorted(uuid.uuid4() for _ in range(3))
    ledger.write(ids[1])
    Erasure.objects.create(user_id=ids[2])

    ledger.write(ids[0])

    assert settings.ERASURE_LEDGER.read_text() == "".join(f"{each}\n" for each in ids)


def test_a_write_reaches_the_disk_under_a_lock_before_it_replaces_the_ledger(monkeypatch):
    path, synced = settings.ERASURE_LEDGER, []

    def fsync(file):
        with pytest.raises(Timeout):
            FileLock(f"{path}.lock", blocking=False).acquire()
        synced.append((os.fstat(file).st_size, path.exists()))

    monkeypatch.setattr(os, "fsync", fsync)
    ledger.write(uuid.uuid4())

    assert synced == [(path.stat().st_size, False)]


def test_after_a_restore_those_in_either_record_go_again_and_lost_receipts_are_replaced(
    ada, bob, eve, tmp_path
):
    User.objects.filter(pk=ada.pk).update(restricted=True, is_superuser=True)  # as the backup has her
    lost, unfinished, finished = (uuid.uuid4() for _ in range(3))
    Erasure.objects.create(user_id=unfinished)
    for user in (bob.pk, finished):
        Erasure.objects.create(user_id=user, finished_at=timezone.now())
    (path := tmp_path / "kept.txt").write_text(f"{ada.pk}\n{lost}\n")

    assert repeat_erasures(COMMAND, path) == (2, 3)

    assert User.objects.get() == eve
    receipts = set(Erasure.objects.exclude(finished_at=None).values_list("pk", flat=True))
    assert receipts == ledger.read(settings.ERASURE_LEDGER) == {ada.pk, bob.pk, lost, unfinished, finished}


def test_those_whom_the_backup_has_on_hold_are_named_and_stay_in_the_ledger(ada, bob, eve, tmp_path):
    User.objects.exclude(pk=ada.pk).update(legal_hold=True)
    (path := tmp_path / "kept.txt").write_text(f"{ada.pk}\n{bob.pk}\n{eve.pk}\n")

    held = ", ".join(sorted([str(bob.pk), str(eve.pk)]))
    assert refusal(repeat_erasures, COMMAND, path) == (
        f"Erased 1, but these are under a legal hold in this backup: {held}."
    )
    assert set(User.objects.filter(is_active=True)) == {bob, eve}

    User.objects.update(legal_hold=False)
    assert repeat_erasures(COMMAND) == (3, 2)


def test_a_repeat_that_is_cut_short_leaves_the_accounts_closed(ada, monkeypatch):
    ledger.write(ada.pk)
    monkeypatch.setattr("privacy.erasure.repeat.erase_users", Mock(side_effect=KeyboardInterrupt))

    with pytest.raises(KeyboardInterrupt):
        repeat_erasures(COMMAND)

    assert not User.objects.get().is_active
