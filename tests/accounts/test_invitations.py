from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.utils import timezone

from accounts.invitations import actions
from accounts.models import Invitation, User
from plumbing.privacy_registry import registry
from tests.accounts.ways_in import who
from tests.conftest import PASSWORD
from tests.harness.ports import free_port

ADD = "/admin/accounts/invitation/add/"


def invite(browser, **form):
    return browser.post(ADD, {"days": 7, **form}, follow=True).context["secret"]


def join(client, link, name="grace"):
    return client.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_a_mailed_invitation_makes_one_account_in_its_groups(client, as_root, next_mail):
    group = Group.objects.create(name="Guests")
    link = invite(as_root, email="grace@example.org", send="on", groups=[group.pk])

    mail = next_mail()
    assert (mail["To"], mail["Subject"]) == ("grace@example.org", "You are invited to Steadychat")
    assert link.startswith("https://chat.example.org/")
    assert link in mail.get_content()
    assert link.partition("key=")[2] not in str(Invitation.objects.values())

    join(client, link)
    assert (who(client), group.user_set.get().email) == ("grace", "grace@example.org")
    assert join(type(client)(), link, "eve").status_code == 404
    assert "grace" not in str([*Invitation.objects.values(), *LogEntry.objects.values()])
    assert "It came with an invitation." in as_root.get("/admin/privacy/auditentry/").text


def test_a_mail_server_that_is_down_leaves_the_link_to_pass_on(client, as_root, next_mail, settings):
    settings.EMAIL_PORT = free_port()
    page = as_root.post(ADD, {"days": 7, "email": "grace@example.org", "send": "on"}, follow=True)

    assert "did not take the e-mail" in page.text
    assert client.get(page.context["secret"]).status_code == 200


def test_a_taken_name_does_not_use_it_up(client, as_root, ada):
    link = invite(as_root)
    assert "already exists" in join(client, link, "ADA").text

    join(client, link)
    assert who(client) == "grace"


def test_of_two_who_open_it_together_one_gets_in(root):
    key = actions.invite(root, "", 1)[1]
    opened = {name: actions.find(key) for name in ("grace", "eve")}

    assert [actions.accept(each, User(username=name)) for name, each in opened.items()] == [True, False]


@pytest.mark.parametrize(
    "end",
    [
        lambda: Invitation.objects.update(expires_at=timezone.now()),
        lambda: Invitation.objects.all().delete(),
        lambda: User.objects.update(is_active=False),
    ],
)
def test_it_ends_with_its_time_its_row_or_its_inviter(client, as_root, end):
    link = invite(as_root)
    end()

    assert (join(client, link).status_code, who(client)) == (404, "")


def test_an_expired_invitation_is_deleted_with_its_address(root):
    kept = actions.invite(root, "grace@example.org", 1)[0]
    actions.invite(root, "eve@example.org", 1)
    Invitation.objects.exclude(pk=kept.pk).update(expires_at=timezone.now() - timedelta(seconds=1))

    registry[Invitation].retention.expire()

    assert Invitation.objects.get() == kept


def test_only_a_superuser_invites_into_groups(client, staff_with):
    join(client, invite(staff_with("add_invitation"), groups=[Group.objects.create(name="Officers").pk]))

    assert not User.objects.get(username="grace").groups.exists()


def test_inviting_takes_the_permission(staff_with):
    assert staff_with("view_invitation").post(ADD, {"days": 7}).status_code == 403


def test_the_admin_lists_shows_and_withdraws_it(as_root):
    invite(as_root, email="grace@example.org")
    page = f"/admin/accounts/invitation/{Invitation.objects.get().pk}"

    for each in ("/admin/accounts/invitation/", f"{page}/change/"):
        assert "grace@example.org" in as_root.get(each).text
    as_root.post(f"{page}/delete/", {"post": "yes"})
    assert not Invitation.objects.exists()


def test_one_into_groups_ends_when_its_maker_is_no_longer_a_superuser(client, root):
    keys = [
        actions.invite(root, "", 1, groups)[1] for groups in ([], [Group.objects.create(name="Officers")])
    ]
    User.objects.update(is_superuser=False)

    pages = [client.get("/accounts/invitation/", {"key": key}) for key in keys]

    assert [page.status_code for page in pages] == [200, 404]


def test_a_newcomers_own_address_waits_to_be_confirmed_even_if_it_is_taken(client, root, ada, next_mail):
    form = {"username": "eve", "email": ada.email, "password1": PASSWORD, "password2": PASSWORD}

    client.post(f"/accounts/invitation/?key={actions.invite(root, '', 1)[1]}", form)

    assert (who(client), User.objects.get(email=ada.email)) == ("eve", ada)
    assert User.objects.get(unconfirmed_email=next_mail()["To"]).username == "eve"


def test_a_newcomer_cannot_take_an_address_as_a_name(client, root):
    link = f"/accounts/invitation/?key={actions.invite(root, '', 1)[1]}"

    assert "without @" in join(client, link, "ada@example.org").text


def test_an_invitation_to_a_taken_address_does_not_pass_it_on(client, root, ada):
    join(client, f"/accounts/invitation/?key={actions.invite(root, ada.email, 1)[1]}")

    assert User.objects.get(username="grace").email == ""


def test_a_newcomer_cannot_take_anothers_id_as_a_name(client, root, ada):
    link = f"/accounts/invitation/?key={actions.invite(root, '', 1)[1]}"

    for name in (str(ada.pk), ada.pk.hex.upper()):
        assert "could be mistaken" in join(client, link, name).text

    assert User.objects.count() == 2
