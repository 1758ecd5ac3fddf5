import io
import uuid
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.utils import timezone

from accounts.models import SignIn, User
from privacy.audit import Actor
from privacy.export.queue import EXPORTS_PER_DAY, request_export
from privacy.models import AuditEntry, Channel, Export
from tests.conftest import PASSWORD
from tests.harness.client import Client
from tests.privacy.everything import conversation_of
from tests.privacy.exporting import build_exports
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)

EXPORT, DELETE, AGAIN = "/settings/export/", "/settings/delete/", "/accounts/reauthenticate/"
SENSITIVE = [
    ("get", EXPORT),
    ("post", EXPORT),
    ("get", f"{EXPORT}{uuid.UUID(int=1)}/"),
    ("get", DELETE),
    ("post", DELETE),
]


@pytest.fixture
def owner(client, ada):
    """Has just given her password again."""
    client.force_login(ada)
    client.post(AGAIN, {"password": PASSWORD})
    return client


def built(user, channel=Channel.SETTINGS):
    export = request_export(user.pk, Actor(channel))
    build_exports()
    return export


@async_to_sync
async def body_of(response):
    return b"".join([chunk async for chunk in response.streaming_content])


@pytest.mark.parametrize(("method", "path"), [("get", "/settings/"), *SENSITIVE])
def test_neither_a_stranger_nor_a_token_gets_in(client, ada, method, path):
    for headers in ({}, Client(ada).headers):
        response = getattr(client, method)(path, {"confirmation": "ada"}, headers=headers)

        assert response.url.startswith("/accounts/login/")


@pytest.mark.parametrize(("method", "path"), SENSITIVE)
def test_being_signed_in_is_not_enough(client, ada, method, path):
    client.post("/accounts/login/", {"login": "ada", "password": PASSWORD})

    response = getattr(client, method)(path, {"confirmation": "ada"}, follow=True)

    assert response.request["PATH_INFO"] == AGAIN
    assert not AuditEntry.objects.exists()


def test_giving_the_password_never_replays_an_earlier_deletion(client, ada):
    client.force_login(ada)
    client.post(DELETE, {"confirmation": "ada"}, follow=True)

    response = client.post(AGAIN, {"password": PASSWORD, "next": DELETE}, follow=True)

    assert "To confirm, type" in response.text
    assert User.objects.get().is_active


def test_the_page_shows_ones_own_sign_ins_as_text(owner, ada, bob):
    SignIn.objects.create(user=ada, address="192.0.2.1", browser="<b>Lynx</b>")
    SignIn.objects.create(user=bob, address="192.0.2.2")

    page = owner.get("/settings/").text

    assert "192.0.2.1" in page
    assert "&lt;b&gt;Lynx" in page
    assert "192.0.2.2" not in page


def test_the_page_says_when_the_account_is_restricted(owner):
    assert "restricted" not in owner.get("/settings/").text

    User.objects.update(restricted=True)

    assert "The use of your data is restricted" in owner.get("/settings/").text


@pytest.mark.parametrize("storage", ["FileSystemStorage", "InMemoryStorage"])
def test_a_download_streams_without_a_connection_and_is_audited(owner, ada, settings, tmp_path, storage):
    default = {"BACKEND": f"django.core.files.storage.{storage}", "OPTIONS": {"location": tmp_path}}
    settings.STORAGES = settings.STORAGES | {"default": default}
    assert "Being prepared" in owner.post(EXPORT, follow=True).text
    build_exports()
    assert "Available until" in owner.get(EXPORT).text

    response = owner.get(f"{EXPORT}{Export.objects.get().pk}/")

    assert response.is_async
    assert connection.connection is None
    assert len(body := body_of(response)) == int(response["Content-Length"])
    assert "index.html" in zipfile.ZipFile(io.BytesIO(body)).namelist()
    assert AuditEntry.objects.filter(action="download", channel="settings", actor=ada, subject=ada).exists()


def test_other_peoples_the_admins_and_expired_exports_do_not_exist(owner, ada, bob):
    hidden = [built(bob), built(ada, Channel.ADMIN), expired := built(ada)]
    Export.objects.filter(pk=expired.pk).update(expires_at=timezone.now())

    assert "Available until" not in owner.get(EXPORT).text
    assert {owner.get(f"{EXPORT}{export.pk}/").status_code for export in hidden} == {404}


def test_an_unfinished_export_or_a_lost_file_is_not_downloaded(owner, ada):
    (lost := built(ada)).file.delete(save=False)
    unfinished = request_export(ada.pk, Actor(Channel.SETTINGS))

    assert {owner.get(f"{EXPORT}{export.pk}/").status_code for export in (lost, unfinished)} == {404}
    assert not AuditEntry.objects.filter(action="download").exists()


def test_failed_exports_and_the_daily_limit_are_explained(owner):
    for _ in range(EXPORTS_PER_DAY):
        owner.post(EXPORT)
        Export.objects.update(status="failed")

    page = owner.post(EXPORT, follow=True).text

    assert "could not be prepared" in page
    assert "exports in a day already" in page


def test_deleting_needs_the_typed_name(owner):
    assert "does not match" in owner.post(DELETE, {"confirmation": "yes"}).text
    assert User.objects.get().is_active


def test_deleting_signs_out_and_ends_on_a_receipt_that_no_id_leads_to(owner, ada):
    receipt = owner.post(DELETE, {"confirmation": "ada"}, follow=True)

    assert ("is being deleted" in receipt.text, receipt.text.count("Done on")) == (True, 1)
    finish_deleting()
    receipt = owner.get(receipt.request["PATH_INFO"])
    assert ("Your account is deleted" in receipt.text, receipt.text.count("Done on")) == (True, 4)
    assert not User.objects.exists()
    assert owner.get("/settings/").url.startswith("/accounts/login/")
    assert owner.get(f"/settings/deleted/{ada.pk}/").status_code == 404


@pytest.mark.parametrize(("flag", "reason"), [("legal_hold", "legal hold"), ("is_superuser", "last admin")])
def test_an_account_that_must_stay_says_why(owner, flag, reason):
    User.objects.update(**{flag: True})

    assert reason in owner.get(DELETE).text
    assert reason in owner.post(DELETE, {"confirmation": "ada"}).text
    assert User.objects.get().is_active


def test_an_erasure_that_cannot_start_leaves_the_user_signed_in(owner, settings, tmp_path):
    (tmp_path / "file").touch()
    settings.JOURNAL = str(tmp_path / "file")

    page = owner.post(DELETE, {"confirmation": "ada"}, follow=True).text

    assert "could not be deleted" in page
    assert str(tmp_path) not in page
    assert owner.get("/settings/").status_code == 200


def test_the_page_first_names_who_gets_each_shared_conversation(owner, ada, bob, eve):
    conversation_of(ada, bob, eve, title="<Plans>")
    conversation_of(ada, title="Private")
    conversation_of(eve, ada, title="Not hers")

    page = owner.get(DELETE).text

    assert page.count("goes to") == 1
    assert "“<bdi>&lt;Plans&gt;</bdi>” goes to <bdi>bob</bdi>." in page
