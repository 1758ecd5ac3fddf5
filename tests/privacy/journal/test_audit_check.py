import shutil
import uuid
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client as Browser

from chatproject.doctor.findings import Problem
from chatproject.doctor.journal import check_journal
from plumbing.models import JournalPosition
from privacy.audit import COMMAND, Action, Actor
from privacy.erasure.account import erase_user
from privacy.models import AuditEntry, Channel

TRAIL = "/admin/privacy/auditentry/"
ROWS = AuditEntry.objects.filter(action="read")


@pytest.fixture(autouse=True)
def reading(root, ada):
    Actor(Channel.ADMIN, root).record(Action.READ, ada.pk, conversation=str(uuid.uuid4()))


@pytest.fixture
def admin_page(root):
    (browser := Browser()).force_login(root)
    return lambda: browser.get(TRAIL).text


def to_fix():
    return " ".join(finding.text for finding in check_journal() if isinstance(finding, Problem))


@pytest.mark.parametrize(
    ("tamper", "found"),
    [
        (lambda: ROWS.update(action="search"), "changed"),
        (lambda: ROWS.update(at=F("at") - timedelta(microseconds=1)), "changed"),
        (lambda: ROWS.update(detail={}), "changed"),
        (lambda: ROWS.update(actor=F("subject")), "changed"),
        (lambda: ROWS.update(actor=None), "changed"),
        (lambda: ROWS.update(subject=None, subject_receipt=F("subject")), "changed"),
        (lambda: ROWS.delete(), "removed"),
        (lambda: AuditEntry.objects.create(action="read", channel="admin"), "inserted"),
    ],
)
def test_doctor_and_the_admin_find_a_row_that_was_tampered_with(tamper, found, admin_page):
    tamper()

    said = f"Audit entries that were {found} outside the application: 1 ("
    assert said in to_fix()
    assert said in admin_page()


def test_an_erasure_is_no_tampering(ada, admin_page):
    erase_user(ada.pk, COMMAND)

    assert to_fix() == ""
    assert "matches the journal" in admin_page()


def test_a_journal_that_was_written_anew_is_found(settings, admin_page):
    position = JournalPosition.objects.values().get()
    shutil.rmtree(settings.JOURNAL)
    JournalPosition.objects.all().delete()
    ROWS.delete()
    for _ in range(position["number"]):
        COMMAND.record(Action.SEARCH)
    JournalPosition.objects.update(**position)

    assert "belongs to other data" in to_fix()
    assert "belongs to other data" in admin_page()


def test_doctor_is_not_content_with_a_database_that_lacks_a_decision(ada, dump):
    dump.take()
    COMMAND.record(Action.SEARCH)
    dump.restore()

    assert to_fix().startswith("Decisions that the database lacks, as after a restore: 1.")
    assert "removed" not in to_fix()
