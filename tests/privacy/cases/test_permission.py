"""A case is no way around the rules for reading, and keeps its names to itself."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from privacy.cases.actions import close_forgotten
from privacy.content import permits
from privacy.models import AuditEntry, Case, ReadingPermit, SubjectRequest
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import conversation_of, places_that_hold, say
from tests.privacy.permits import REASON
from tests.privacy.working import finish_deleting


@pytest.fixture
def message(transactional_db, ada):
    return say(ada, conversation_of(ada, temporary=True), "Quokka's secret")


def test_nothing_is_searched_before_a_reason_and_a_consent(root, bob, ada, message, settings):
    settings.STAFF_READING = "consent"
    officer = Officer(root, permit=False)

    assert "State your reason" in officer.search("Quokka").text
    officer.post(**REASON)
    assert "waiting for a second person" in officer.search("Quokka").text
    assert not Case.objects.exists()
    permits.decide(bob, ReadingPermit.objects.get().pk, consents=True)

    assert "secret" in officer.search("Quokka").text
    assert AuditEntry.objects.values_list("actor", "subject").get(action="read") == (root.pk, ada.pk)


def test_an_expired_permit_shows_and_changes_nothing_but_keeps_the_ticks(officer, message):
    officer.search("Quokka")
    ReadingPermit.objects.update(expires_at=timezone.now())

    pages = [officer.tick(message), officer.get(), officer.get("download/"), officer.confirm("erase")]

    assert all("State your reason" in page.text and "Quokka" not in page.text for page in pages)
    assert (officer.finding(message).ticked, officer.case.status) == (True, "ready")


def test_once_reading_is_forbidden_a_case_can_only_be_closed(officer, message, settings):
    officer.search("Quokka")
    settings.STAFF_READING = "never"

    assert {officer.get(page).status_code for page in ("", "download/", "erase/")} == {403}
    assert "Quokka" not in officer.post("receipt/").text
    assert (officer.case.status, officer.case.names) == ("closed", "")


def test_reading_does_not_permit_changing(make_user, message):
    clerk = make_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename="read_content"))
    officer = Officer(clerk)

    assert "Erase…" not in officer.search("Quokka").text
    officer.tick()
    assert {officer.confirm(task).status_code for task in ("redact", "erase")} == {403}
    clerk.user_permissions.set(Permission.objects.exclude(codename="read_content"))
    pages = ("", "tick/", "download/", "erase/", "stop/", "receipt/")
    assert {officer.post(page).status_code for page in pages} == {403}


def test_bad_input_is_refused_and_loses_nothing(officer, message):
    officer.search("Quokka")
    officer.tick(message)

    page = officer.post(names="Wombat\nz").text

    assert ("Line 2 is no name" in page, "Wombat\nz</textarea>" in page) == (True, True)
    assert officer.post("tick/", shown="nonsense").status_code == 400
    assert officer.post(names="Quokka\x00").status_code == 200
    assert officer.finding(message).ticked


def test_a_forgotten_case_is_closed_and_its_names_leave_the_stated_reason_too(officer):
    ReadingPermit.objects.update(reason="A request from Quokka")
    officer.search("Quokka")
    long_ago = timezone.now() - timedelta(days=31)
    Case.objects.update(created_at=long_ago, searched_at=long_ago)
    close_forgotten()
    assert officer.case.names == "Quokka"
    SubjectRequest.objects.update(answered_on=long_ago)

    close_forgotten()
    finish_deleting()

    assert (ReadingPermit.objects.get().reason, places_that_hold("quokka")) == (
        "A request from ██████",
        set(),
    )
