from datetime import timedelta

import pytest
from django.db.models import F

from chatproject.doctor.backups import check_backups
from chatproject.doctor.findings import Fine, Problem
from privacy.backup import making, schedule
from privacy.models import Backup
from privacy.move.archive import reading
from tests.harness.waiting import eventually

OLD = [f"steadychat-2020010{day}T000000Z.zip" for day in (1, 2, 3)]


@pytest.fixture
def folder(settings, tmp_path):
    settings.BACKUPS, settings.BACKUPS_KEPT = tmp_path / "backups", 2
    (settings.BACKUPS / ".unfinished").mkdir(parents=True)
    for name in (*OLD, "mine.zip", ".unfinished/draft"):
        (settings.BACKUPS / name).touch()
    return settings.BACKUPS


def work():
    """Returns whether a backup was due."""
    schedule.queue_if_due()
    if job := schedule.back_up.claim_next():
        schedule.back_up.attempt(job.claim)
    return bool(job)


def hours_pass(hours):
    Backup.objects.update(created_at=F("created_at") - timedelta(hours=hours))


def test_a_worker_makes_one_and_keeps_the_latest_and_whatever_is_not_ours(folder, site, ada):
    site.env |= {"STEADYCHAT_BACKUPS": str(folder), "STEADYCHAT_BACKUPS_KEPT": "2"}
    site.worker()

    eventually(Backup.objects.filter(status="complete").exists, 120)

    mine, kept, new = sorted(folder.iterdir())
    assert (mine.name, kept.name, new.stat().st_mode & 0o777) == ("mine.zip", OLD[-1], 0o600)
    with reading(new) as archive:
        assert b'"ada"' in archive.open("tables/accounts.user.jsonl").read()
    assert [type(finding) for finding in check_backups()] == [Fine]


def test_one_is_due_each_period_however_many_were_missed(folder, make_user, settings):
    settings.BACKUPS_KEPT = 1
    assert not work()
    make_user("ada")
    assert (work(), work()) == (True, False)
    hours_pass(23)
    assert not work()
    hours_pass(100)
    assert (work(), work(), len(schedule.made())) == (True, False, 1)


def test_one_that_does_not_read_back_deletes_none_and_is_reported_and_tried_again(folder, ada, monkeypatch):
    with monkeypatch.context() as bad_disk:
        bad_disk.setattr(making, "export_instance", lambda output, *_: output.write(b"PK"))
        assert (work(), work()) == (True, False)

    assert [path.name for path in schedule.made()] == OLD
    [finding] = check_backups()
    assert (type(finding), "did not read back" in finding.text) == (Problem, True)
    hours_pass(1)
    assert work()
    assert [type(finding) for finding in check_backups()] == [Fine]
