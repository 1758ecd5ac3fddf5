import html
import re

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import CommandError, call_command
from django.utils.html import strip_tags

from accounts.models import Token, User
from privacy.audit import COMMAND
from privacy.auditing.acting import acting
from privacy.erasure.account import erase_user
from privacy.models import AuditEntry, SubjectRequest
from tests.privacy.everything import conversation_of, say

pytestmark = pytest.mark.django_db(transaction=True)

TRAIL = "/admin/privacy/auditentry/"
READ = "Can read and search people's messages"


@pytest.fixture
def staff(client, root):
    client.force_login(root)
    return client


@pytest.fixture
def trail(staff):
    def trail():
        """As staff see it, oldest first: what was done, by whom, whose data, and the details."""
        cells = re.findall(r'<td class="field-\w+[^>]*>(.*?)</td>', staff.get(TRAIL).text)
        words = [html.unescape(strip_tags(cell)) for cell in cells]
        return [tuple(words[start : start + 4]) for start in range(0, len(words), 4)][::-1]

    return trail


@pytest.fixture
def read_content():
    return Permission.objects.get(codename="read_content")


def save_user(staff, user, **fields):
    page = f"/admin/accounts/user/{user.pk}/change/"
    inlines = staff.get(page).context["inline_admin_formsets"]
    hidden = {
        each.html_name: each.value() or 0 for inline in inlines for each in inline.formset.management_form
    }
    joined = {"date_joined_0": "2020-01-01", "date_joined_1": "00:00"}
    usual = {"username": user.username, "email": user.email, "is_active": "on"}
    assert staff.post(page, hidden | joined | usual | fields).status_code == 302


def test_whatever_gives_or_takes_a_permission_in_the_admin_is_recorded(staff, trail, ada, read_content):
    staff.post("/admin/auth/group/add/", {"name": "Legal team", "permissions": read_content.pk})
    save_user(staff, ada, is_staff="on", groups=Group.objects.get().pk, user_permissions=read_content.pk)
    save_user(staff, ada)

    held = ["Staff status", f"Membership of the group “Legal team” · {READ}", READ]
    assert trail() == [
        ("Gave permissions", "root", "-", f"For everyone in the group “Legal team” · {READ}"),
        *(("Gave permissions", "root", "ada", each) for each in held),
        *(("Took permissions away", "root", "ada", each) for each in held),
    ]


def test_a_group_is_watched_from_its_own_side_too_and_no_change_is_no_entry(ada, bob):
    group = Group.objects.create(name="Legal")
    with acting(COMMAND):
        for _ in range(2):
            group.user_set.add(ada)
            group.user_set.remove(bob)
            ada.save()
        group.user_set.clear()

    assert list(AuditEntry.objects.order_by("at").values_list("action", "subject")) == [
        ("grant", ada.pk),
        ("revoke", ada.pk),
    ]


def test_an_administrator_who_is_made_by_command_is_recorded(site, trail):
    site.run("add_user", "boss", "--admin").check_returncode()

    assert trail() == [("Gave permissions", "Command line", "boss", "Staff status, Superuser status")]


def test_ways_into_an_account_are_recorded_and_its_owner_sees_them(staff, trail, ada):
    staff.post(f"/admin/accounts/user/{ada.pk}/recover/", {"link": ""})
    save_user(staff, ada, email="root@example.org")
    password = dict.fromkeys(("password1", "password2"), "a long and new one")
    staff.post(f"/admin/accounts/user/{ada.pk}/password/", password | {"usable_password": "true"})

    done = ["Made a password reset link", "Changed someone's e-mail address", "Set someone's password"]
    assert trail() == [(each, "root", "ada", "-") for each in done]
    staff.force_login(User.objects.get(pk=ada.pk))
    assert staff.get("/settings/readers/").text.count("<bdi>root</bdi>") == 3


def test_deletions_are_recorded_singly_in_bulk_and_inline(staff, trail, ada, bob):
    say(bob, shared := conversation_of(ada, bob))
    request, group = SubjectRequest.objects.create(user=ada, kind="access"), Group.objects.create(name="Old")
    Token.issue(bob, "Laptop")
    token = bob.tokens.get().pk

    staff.post(f"/admin/conversations/conversation/{shared}/delete/", {"post": "yes"})
    bulk = {"action": "delete_selected", "_selected_action": request.pk, "post": "yes"}
    staff.post("/admin/privacy/subjectrequest/", bulk)
    staff.post(f"/admin/auth/group/{group.pk}/delete/", {"post": "yes"})
    save_user(staff, bob, **{"tokens-0-id": token, "tokens-0-user": bob.pk, "tokens-0-DELETE": "on"})

    assert {entry[:2] for entry in trail()} == {("Deleted something in the admin", "root")}
    assert sorted(entry[2:] for entry in trail()) == [
        ("-", f"Group {group.pk}"),
        ("ada", f"Conversation {str(shared)[:8]}"),
        ("ada", f"Request {str(request.pk)[:8]}"),
        ("bob", f"Conversation {str(shared)[:8]}"),
        ("bob", f"Token {str(token)[:8]}"),
    ]


def test_a_refused_erasure_is_recorded_once_with_its_cause(staff, trail, ada):
    say(ada, conversation := conversation_of(ada))
    User.objects.filter(pk=ada.pk).update(legal_hold=True)

    for option in ("--dry-run", "--yes"):
        with pytest.raises(CommandError):
            call_command("erase_user", "ada", option)
    for _ in range(2):
        staff.get(f"/admin/accounts/user/{ada.pk}/erase/")
    staff.post(f"/admin/conversations/conversation/{conversation}/delete/", {"post": "yes"})

    refused, why = "Was refused an erasure", "The account is under a legal hold."
    assert trail() == [
        (refused, "Command line", "ada", why),
        (refused, "root", "ada", why),
        (refused, "root", "ada", f"Conversation {str(conversation)[:8]} · {why}"),
    ]


def test_after_an_erasure_the_entries_and_the_receipt_lead_to_each_other(staff, ada, bob):
    for user in (ada, bob):
        staff.post(f"/admin/accounts/user/{user.pk}/recover/", {"link": ""})

    erase_user(ada.pk, COMMAND)

    receipt = f"/admin/privacy/erasure/{ada.pk}/change/"
    assert f'href="{TRAIL}?q={ada.pk}"' in staff.get(receipt).text
    found = staff.get(TRAIL, {"q": ada.pk})
    assert sorted(entry.action for entry in found.context["cl"].result_list) == ["erase", "reset_link"]
    assert found.text.count(f'An erased account (<a href="{receipt}"') == 2
