"""Every page of the admin that touches personal data, as each kind of caller."""

import re

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from accounts.models import User
from privacy.audit import Actor
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel, Erasure, SubjectRequest
from tests.harness.client import Client
from tests.harness.site import ROOT
from tests.privacy.exporting import build_exports
from tests.privacy.permits import REASON

pytestmark = pytest.mark.django_db(transaction=True)

USER = "accounts/user/{user}/"
CONVERSATIONS = "conversations/conversation/"
ON_A_USER = [
    ("export_user", "get", USER + "export/", {}),
    ("export_user", "post", USER + "export/", {}),
    ("export_user", "get", USER + "export/{export}/", {}),
    ("erase_user", "get", USER + "erase/", {}),
    ("erase_user", "post", USER + "erase/", {"confirmation": "ada"}),
    ("erase_user", "get", USER + "delete/", {}),
    ("hold_user", "get", USER + "holds/", {}),
    ("hold_user", "post", USER + "holds/", {"change": "hold"}),
]
ANSWERING = "export_user erase_user hold_user read_content erase_content"
OVERSEEING = f"{ANSWERING} consent_reading"
ELSEWHERE = [
    ("read_content", "get", CONVERSATIONS + "{conversation}/read/", {}),
    (f"view_auditentry {OVERSEEING}", "get", "privacy/auditentry/", {}),
    ("view_erasure erase_user", "get", "privacy/erasure/", {}),
    (f"view_subjectrequest change_subjectrequest {OVERSEEING}", "get", "privacy/subjectrequest/", {}),
    (f"add_subjectrequest {ANSWERING}", "get", "privacy/subjectrequest/add/", {}),
    (f"view_user change_user {ANSWERING}", "get", "accounts/user/", {}),
    ("read_content view_conversation change_conversation", "get", CONVERSATIONS, {}),
]


@pytest.fixture
def visit(client, ada):
    ids = {"user": ada.pk, "conversation": Client(ada).send("A secret")["conversation"]}
    ids["export"] = request_export(ada.pk, Actor(Channel.ADMIN)).pk
    build_exports()
    AuditEntry.objects.all().delete()

    def visit(method, path, data, **options):
        data = {name: value.format(**ids) for name, value in data.items()}
        return getattr(client, method)(f"/admin/{path.format(**ids)}", data, follow=True, **options)

    return visit


@pytest.fixture
def clerk(make_user):
    return make_user("clerk", is_staff=True)


@pytest.mark.parametrize(("permissions", "method", "path", "data"), ON_A_USER + ELSEWHERE)
def test_a_page_opens_only_for_staff_with_its_permission(
    client, visit, clerk, bob, root, permissions, method, path, data
):
    own = Permission.objects.filter(codename__in=permissions.split())
    for headers in ({}, Client(root).headers):
        assert visit(method, path, data, headers=headers).request["PATH_INFO"] == "/accounts/login/"

    bob.user_permissions.set(own)
    clerk.user_permissions.set(Permission.objects.exclude(pk__in=own))
    for refused in (bob, clerk):
        client.force_login(refused)
        assert visit(method, path, data).status_code == 403
    assert not AuditEntry.objects.exists()

    clerk.user_permissions.set([own.get(codename=permissions.split()[0])])
    assert visit(method, path, data).status_code == 200


def test_staff_with_every_permission_cannot_touch_a_superuser(client, visit, clerk, ada, root):
    User.objects.filter(pk=ada.pk).update(is_superuser=True)
    clerk.user_permissions.set(Permission.objects.all())
    client.force_login(clerk)
    bulk = {"action": "delete_selected", "_selected_action": "{user}", "confirmation": "ada"}

    assert {visit(*request).status_code for _, *request in ON_A_USER} == {403}
    assert "Only a superuser can erase a superuser." in visit("post", "accounts/user/", bulk).text
    assert "Export data" not in visit("get", USER + "change/", {}).text
    assert AuditEntry.objects.values_list("action", "detail").get() == (
        "refuse_erasure",
        {"obstacle": "superuser"},
    )


def test_the_bulk_delete_needs_the_permission_to_erase(client, clerk, ada):
    clerk.user_permissions.set(Permission.objects.exclude(codename="erase_user"))
    client.force_login(clerk)

    bulk = {"action": "delete_selected", "_selected_action": ada.pk, "confirmation": "ada", "post": "yes"}
    client.post("/admin/accounts/user/", bulk)

    assert User.objects.filter(pk=ada.pk, is_active=True).exists()


def test_not_even_a_superuser_changes_the_audit_trail_or_a_receipt(client, root, ada):
    entry = AuditEntry.objects.create(action="export", channel="admin", actor=root, subject=ada)
    receipt = Erasure.objects.create(user_id=ada.pk, finished_at=timezone.now(), counts={"retired_kind": 3})
    client.force_login(root)

    for record in (entry, receipt):
        records = f"/admin/privacy/{record._meta.model_name}/"
        assert client.get(f"{records}{record.pk}/change/").status_code == 200
        for page in ("add/", f"{record.pk}/change/", f"{record.pk}/delete/"):
            assert client.post(records + page, {"post": "yes"}).status_code == 403


def test_e_mail_addresses_have_no_page_of_their_own(client, root):
    client.force_login(root)

    assert client.get("/admin/account/emailaddress/").status_code == 404


def test_the_permissions_in_the_manual_lead_from_the_front_page_to_every_task(client, visit, clerk, ada):
    section = (ROOT / "docs/privacy.md").read_text().split("## Get the permissions")[1].split("\n## ")[0]
    clerk.user_permissions.set(Permission.objects.filter(codename__in=re.findall(r"\| `(\w+)` \|", section)))
    client.force_login(clerk)

    def follow(*endings):
        page = client.get("/admin/")
        for ending in endings:
            page = client.get(re.search(f'href="(/admin/[^"]*{ending})"', page.text)[1], follow=True)
            assert page.status_code == 200
        return page

    def with_reason(page):
        return client.post(page.request["PATH_INFO"], REASON, follow=True).text

    asked = {"kind": "access", "user": ada.pk, "received_on": timezone.localdate()}
    client.post(follow("subjectrequest/add/").request["PATH_INFO"], asked)
    assert SubjectRequest.objects.filter(user=ada, answered_on=None).exists()
    field = {"app_label": "privacy", "model_name": "subjectrequest", "field_name": "user", "term": "ada"}
    assert str(ada.pk) in client.get("/admin/autocomplete/", field).text
    assert 'name="names"' in with_reason(follow("subjectrequest/", "/case/"))
    assert "A secret" in with_reason(follow("conversation/", "conversation/[^/]+/change/", "read/"))
    for task in ("export/", "holds/", "erase/"):
        follow("accounts/user/", f"{ada.pk}/change/", task)
    follow("auditentry/")
    assert visit("post", USER + "change/", {"username": "eve"}).status_code == 403
    assert visit("post", CONVERSATIONS + "{conversation}/delete/", {"post": "yes"}).status_code == 403
