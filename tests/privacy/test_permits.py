"""Who may read, and what those who were read can see of it."""

import pytest
from django.contrib.auth.models import Permission
from django.test import Client as Browser
from django.utils import timezone

from privacy.audit import COMMAND, Actor
from privacy.content import permits
from privacy.content.reading import record_reading
from privacy.erasure.account import erase_user
from privacy.errors import PrivacyError
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel, ReadingPermit, SubjectRequest
from tests.privacy.everything import conversation_of, places_that_hold, say
from tests.privacy.exporting import build_exports
from tests.privacy.permits import REASON, permit_to_read

pytestmark = pytest.mark.django_db(transaction=True)

CONVERSATIONS = "/admin/conversations/conversation/"
PERMITS = "/admin/privacy/readingpermit/"


def browser_of(user):
    (browser := Browser()).force_login(user)
    return browser


@pytest.fixture
def make_clerk(make_user):
    def make_clerk(name, *codenames):
        clerk = make_user(name, is_staff=True)
        clerk.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        return clerk

    return make_clerk


def page_of_a_chat(user, **options):
    say(user, conversation := conversation_of(user, **options), "Quokka")
    return f"{CONVERSATIONS}{conversation}/read/"


def test_a_reason_opens_one_conversation_to_one_reader_for_a_while(root, ada, make_clerk):
    staff, read, another = browser_of(root), page_of_a_chat(ada), page_of_a_chat(ada)
    assert "Quokka" not in staff.get(read).text
    assert "at least 10 characters" in staff.post(read, {"reading_reason": "x" + " " * 20}).text

    for _ in range(2):
        assert "Quokka" in staff.post(read, REASON, follow=True).text

    assert ReadingPermit.objects.get().reason == REASON["reading_reason"]
    assert "Quokka" not in staff.get(another).text
    assert "Quokka" not in browser_of(make_clerk("clerk", "read_content")).get(read).text
    ReadingPermit.objects.update(expires_at=timezone.now())
    assert "Quokka" not in staff.get(read).text


@pytest.mark.parametrize(("answer", "opens"), [("consent", True), ("refuse", False)])
def test_consent_has_to_come_from_a_second_person_who_may_give_it(
    root, ada, make_clerk, settings, answer, opens
):
    settings.STAFF_READING = "consent"
    staff, read = browser_of(root), page_of_a_chat(ada)
    assert "waiting for a second person" in staff.post(read, REASON, follow=True).text
    decide = f"{PERMITS}{ReadingPermit.objects.get().pk}/decide/"
    reader = browser_of(make_clerk("clerk", "read_content"))

    assert "Someone else has to decide" in staff.post(decide, {"consent": ""}, follow=True).text
    assert reader.post(decide, {"consent": ""}).status_code == 403
    assert REASON["reading_reason"] not in reader.get(PERMITS).text
    assert "Quokka" not in staff.get(read).text

    colleague = browser_of(make_clerk("colleague", "consent_reading"))
    assert REASON["reading_reason"] in colleague.post(decide, {answer: ""}, follow=True).text
    assert "no longer waiting" in colleague.post(decide, {"consent": ""}, follow=True).text
    assert ("Quokka" in staff.get(read).text) == opens


@pytest.mark.parametrize("policy", ["consent", "never"])
def test_a_stricter_setting_also_binds_a_superuser_who_has_permits_already(root, ada, settings, policy):
    staff, read = browser_of(root), page_of_a_chat(ada)
    SubjectRequest.objects.create(user=ada, kind="access")
    export = request_export(ada.pk, Actor(Channel.ADMIN, root))
    build_exports()
    download = f"/admin/accounts/user/{ada.pk}/export/{export.pk}/"
    for page in (read, download):
        staff.post(page, REASON)
    assert staff.get(download)["Content-Type"] == "application/zip"

    settings.STAFF_READING = policy

    assert "Quokka" not in staff.get(read).text + staff.post(read, REASON, follow=True).text
    assert staff.get(download)["Content-Type"].startswith("text/html")


def test_an_export_is_not_built_or_handed_over_without_an_open_request(root, ada):
    staff, page = browser_of(root), f"/admin/accounts/user/{ada.pk}/export/"
    export = request_export(ada.pk, Actor(Channel.ADMIN, root))
    build_exports()

    for response in (staff.post(page, REASON), staff.post(page), staff.get(f"{page}{export.pk}/")):
        assert "no open request" in response.text
    assert (ada.exports.count(), ReadingPermit.objects.count()) == (1, 0)


def test_a_temporary_chat_is_reached_only_through_an_open_case_that_found_it(root, ada):
    staff, read = browser_of(root), page_of_a_chat(ada, temporary=True)
    chat, case = ada.memberships.get().conversation_id, SubjectRequest.objects.create(kind="access")
    assert str(chat) not in staff.get(CONVERSATIONS).text
    assert staff.get(f"{CONVERSATIONS}{chat}/change/").status_code == 302
    assert staff.post(read, REASON).status_code == 403
    assert permits.valid_permit(root, permits.Scope(case=case.pk)) is None
    permit_to_read(root, case=case.pk)
    assert staff.get(read, {"case": case.pk}).status_code == 403

    record_reading(permits.valid_permit(root, permits.Scope(case=case.pk)), [(ada.pk, chat)])

    assert "Quokka" in staff.get(read, {"case": case.pk}).text
    assert "Read a temporary chat." in browser_of(ada).get("/settings/readers/").text
    SubjectRequest.objects.update(answered_on=timezone.localdate())
    assert staff.get(read, {"case": case.pk}).status_code == 403
    with pytest.raises(PrivacyError, match="has been answered"):
        permits.valid_permit(root, permits.Scope(case=case.pk))


def test_those_who_were_read_see_who_and_when_but_not_why(root, ada, bob, eve):
    say(bob, shared := conversation_of(ada, bob, title="Our <plans>"))
    staff = browser_of(root)
    for _ in range(3):
        staff.post(f"{CONVERSATIONS}{shared}/read/", REASON, follow=True)

    for user in (ada, bob):
        page = browser_of(user).get("/settings/readers/").text
        assert (page.count("<bdi>root</bdi>"), page.count("Our &lt;plans&gt;")) == (1, 1)
        assert str(timezone.now().year) in page
        assert REASON["reading_reason"] not in page
    assert "No reading is on record." in browser_of(eve).get("/settings/readers/").text


def test_a_reason_goes_with_the_person_whom_it_is_about(root, ada):
    conversation = conversation_of(ada)
    permits.ask(root, permits.Scope(conversation=conversation), "A complaint about Zoe Quokka")

    erase_user(ada.pk, COMMAND)

    assert places_that_hold("quokka") == set()
    assert AuditEntry.objects.filter(action="ask_to_read", actor=root).exists()
