import uuid

import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import User
from privacy.audit import Actor
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel, Erasure, Export, SubjectRequest
from tests.harness.client import Client
from tests.privacy.exporting import build_exports
from tests.privacy.permits import REASON
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)

USERS = "/admin/accounts/user/"


@pytest.fixture
def staff(client, root):
    client.force_login(root)
    return client


def bulk_delete(staff, users, **fields):
    chosen = {"action": "delete_selected", "_selected_action": [user.pk for user in users]}
    return staff.post(USERS, chosen | fields, follow=True)


def names():
    return set(User.objects.values_list("username", flat=True))


def test_an_export_is_asked_for_followed_and_downloaded_on_the_record(staff, root, ada):
    page = f"{USERS}{ada.pk}/export/"
    SubjectRequest.objects.create(user=ada, kind="access")
    staff.post(page, REASON)
    assert 'http-equiv="refresh"' in staff.post(page, follow=True).text

    build_exports()
    download = f"{page}{Export.objects.get().pk}/"

    assert download in (ready := staff.get(page).text)
    assert 'http-equiv="refresh"' not in ready
    assert staff.get(download)["Content-Type"] == "application/zip"
    assert list(AuditEntry.objects.order_by("at").values_list("action", "channel", "actor", "subject")) == [
        ("ask_to_read", "admin", root.pk, None),
        ("export", "admin", root.pk, ada.pk),
        ("download", "admin", root.pk, ada.pk),
    ]


def test_an_export_is_served_only_under_its_own_user_and_door(staff, ada, bob):
    own, bobs = request_export(ada.pk, Actor(Channel.SETTINGS)), request_export(bob.pk, Actor(Channel.ADMIN))
    build_exports()

    assert {staff.get(f"{USERS}{ada.pk}/export/{each.pk}/").status_code for each in (own, bobs)} == {404}


@pytest.mark.parametrize("page", ["export", "erase", "holds", "delete"])
def test_an_unknown_user_is_not_found(staff, page):
    assert staff.get(f"{USERS}{uuid.uuid4()}/{page}/").status_code == 404


def test_an_erasure_is_previewed_and_waits_for_the_typed_name(staff, ada):
    Client(ada).send()

    response = staff.post(f"{USERS}{ada.pk}/erase/", {"confirmation": "bob"})

    assert "<td>Messages</td><td>2</td>" in response.text
    assert "does not match" in response.text
    assert "ada" in names()


def test_an_erasure_ends_on_a_receipt_and_leaves_the_name_nowhere(staff, make_user):
    Client(user := make_user("Zenobia")).send()

    receipt = staff.post(f"{USERS}{user.pk}/erase/", {"confirmation": "zenobia"}, follow=True).text

    assert "<td>Messages</td><td>2</td>" in receipt
    assert ("zenobia" in receipt.lower(), "<progress" in receipt) == (False, True)
    finish_deleting()
    assert names() == {"root"}
    assert not LogEntry.objects.exists()


def test_an_erasure_warns_of_a_request_that_it_would_leave_unanswered(staff, ada, bob):
    for user, kind, answered in [
        (ada, "access", None),
        (bob, "erasure", None),
        (bob, "access", "2020-01-01"),
    ]:
        SubjectRequest.objects.create(user=user, kind=kind, answered_on=answered)

    for page in (staff.get(f"{USERS}{ada.pk}/erase/"), bulk_delete(staff, [ada, bob], index=0)):
        assert page.text.count("has an open request") == 1
        assert "ada has an open request: Access or portability" in page.text


def test_the_bulk_delete_erases_after_a_typed_confirmation(staff, ada, bob, eve):
    assert "erase 2 accounts" in bulk_delete(staff, [ada, bob], index=0).text
    assert names() == {"root", "ada", "bob", "eve"}

    response = bulk_delete(staff, [ada, bob], confirmation="erase 2 accounts")

    assert "2 accounts are being erased." in response.text
    finish_deleting()
    assert names() == {"root", "eve"}
    assert Erasure.objects.exclude(finished_at=None).count() == 2
    assert not LogEntry.objects.exists()


def test_one_held_account_stops_the_whole_bulk_delete(staff, ada, make_user):
    response = bulk_delete(staff, [ada, make_user("held", legal_hold=True)], confirmation="erase 2 accounts")

    assert "held: This account is under a legal hold" in response.text
    assert names() == {"root", "ada", "held"}


def test_the_bulk_delete_has_a_limit(staff, make_user):
    assert "Choose 1 to 50 users" in bulk_delete(staff, [make_user(f"user{n}") for n in range(51)]).text


def test_administrators_do_not_erase_themselves_here(staff, root, make_user):
    page = f"{USERS}{root.pk}/erase/"
    assert "last administrator" in staff.post(page, {"confirmation": "root"}).text

    make_user("deputy", is_superuser=True)

    assert "your own account" in staff.post(page, {"confirmation": "root"}).text
    assert "root" in names()


def test_an_erasure_that_cannot_start_says_why(staff, ada, settings, tmp_path):
    (tmp_path / "file").touch()
    settings.JOURNAL = str(tmp_path / "file")

    response = staff.post(f"{USERS}{ada.pk}/erase/", {"confirmation": "ada"}, follow=True)

    assert "The journal in" in response.text
    assert "ada" in names()


@pytest.mark.parametrize(
    ("place", "lift", "shown"),
    [("hold", "release", "is under a legal hold"), ("restrict", "unrestrict", "data is restricted")],
)
def test_a_hold_or_restriction_is_placed_shown_and_lifted(staff, ada, place, lift, shown):
    for change in (place, lift):
        staff.post(f"{USERS}{ada.pk}/holds/", {"change": change})

        assert (shown in staff.get(f"{USERS}{ada.pk}/change/").text) == (change == place)
    assert list(AuditEntry.objects.order_by("at").values_list("action", flat=True)) == [place, lift]


def test_a_hold_that_comes_too_late_says_so(staff, ada):
    User.objects.filter(pk=ada.pk).update(being_erased=True)

    assert (
        "being erased already" in staff.post(f"{USERS}{ada.pk}/holds/", {"change": "hold"}, follow=True).text
    )


def test_an_unknown_change_is_a_bad_request(staff, ada):
    assert staff.post(f"{USERS}{ada.pk}/holds/", {"change": "other"}).status_code == 400


@pytest.mark.parametrize("held", [False, True])
def test_each_page_about_a_user_leads_back_to_them(client, root, ada, held):
    User.objects.filter(pk=ada.pk).update(legal_hold=held)
    client.force_login(root)

    for name in ("export", "erase", "holds"):
        page = client.get(f"/admin/accounts/user/{ada.pk}/{name}/")
        assert f'href="/admin/accounts/user/{ada.pk}/change/">Back to the user' in page.text
