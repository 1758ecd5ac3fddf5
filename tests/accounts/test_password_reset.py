import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.core.exceptions import ImproperlyConfigured

from accounts.models import Token, User
from chatproject.environment.sign_in import MailServer, mail_server
from tests.accounts.ways_in import CODE, sign_in, turn_on_codes, who

FORGOT, NEW = "/accounts/password/forgot/", "another long phrase"


def choose(client, link):
    return client.post(link, {"new_password1": NEW, "new_password2": NEW})


def recover(browser, user):
    return browser.post(f"/admin/accounts/user/{user.pk}/recover/", {"link": ""}, follow=True)


def test_a_mailed_link_leads_to_the_public_url_works_once_and_signs_browsers_out(client, ada, next_mail):
    (other := type(client)()).force_login(ada)
    Token.issue(ada, "A script")
    client.post(FORGOT, {"email": "ADA@example.org"}, headers={"Host": "localhost:1234"})
    link = re.search(r"https://chat\.example\.org/\S+", next_mail().get_content())[0]

    choose(client, link)

    assert (who(client), who(other), choose(client, link).status_code) == ("", "", 404)
    assert not Token.objects.exists()
    sign_in(client, password=NEW)
    assert who(client) == "ada"


def test_an_address_with_no_password_behind_it_gets_the_same_page_and_no_mail(
    client, ada, make_user, next_mail
):
    make_user("sso", password="!")
    make_user("gone", is_active=False)

    for name in ("nobody", "sso", "gone", "ada"):
        assert "on its way" in client.post(FORGOT, {"email": f"{name}@example.org"}, follow=True).text
    assert next_mail()["To"] == "ada@example.org"


def test_an_address_gets_only_a_few_mails_at_a_time(client, ada, next_mail):
    answers = [client.post(FORGOT, {"email": "nobody@example.org"}).status_code for _ in range(4)]

    assert answers == [302, 302, 302, 429]


def test_without_a_mail_server_the_page_says_whom_to_ask(client, ada, mailoutbox):
    assert "Ask an administrator" in client.post(FORGOT, {"email": ada.email}).text
    assert mailoutbox == []


def test_an_admins_link_is_on_record_and_leaves_two_factor_codes_in_force(client, staff_with, ada):
    turn_on_codes(ada)
    choose(client, recover(staff_with("recover_user"), ada).context["secret"])

    assert (sign_in(client, password=NEW).url, who(client)) == (CODE, "")
    assert LogEntry.objects.get().change_message == "Made a password reset link."


def test_staff_reach_nobody_with_more_rights_by_a_link_or_by_their_address(staff_with, ada, root, make_user):
    staff = staff_with("recover_user", "change_user")
    ada.user_permissions.add(Permission.objects.get(codename="erase_user"))

    for user in (ada, root, make_user("colleague", is_staff=True)):
        assert recover(staff, user).status_code == 403
        assert 'name="email"' not in staff.get(f"/admin/accounts/user/{user.pk}/change/").text
    assert 'name="email"' in staff.get(f"/admin/accounts/user/{make_user('bob').pk}/change/").text


def test_changing_users_is_not_enough_to_make_a_link(staff_with, ada):
    assert recover(staff_with("change_user"), ada).status_code == 403


@pytest.mark.parametrize(
    "change", [{"is_superuser": True}, {"is_active": False}, {"email": "new@example.org"}]
)
def test_a_link_dies_when_its_account_changes(client, as_root, ada, change):
    link = recover(as_root, ada).context["secret"]
    User.objects.filter(pk=ada.pk).update(**change)

    assert choose(client, link).status_code == 404


def test_a_link_expires(client, as_root, ada, settings):
    link = recover(as_root, ada).context["secret"]
    settings.PASSWORD_RESET_TIMEOUT = -1

    assert choose(client, link).status_code == 404


@pytest.mark.parametrize("key", ["", ".", "%00", "é.é-é", "{pk}", "{pk}.1-é", "{pk}." + "z" * 99 + "-1"])
def test_a_mangled_link_is_explained(client, ada, key):
    assert "no longer works" in client.get(f"/accounts/password/choose/?key={key.format(pk=ada.pk.hex)}").text


def test_the_mail_settings_are_read_and_a_missing_one_is_named(monkeypatch):
    monkeypatch.setenv("STEADYCHAT_SMTP_URL", "smtp+tls://chat%40example.org:p%2Fss@mail.example.org")
    with pytest.raises(ImproperlyConfigured, match="STEADYCHAT_PUBLIC_URL"):
        mail_server("")
    with pytest.raises(ImproperlyConfigured, match="STEADYCHAT_MAIL_FROM"):
        mail_server("https://chat.example.org")

    monkeypatch.setenv("STEADYCHAT_MAIL_FROM", sender := "Chat <chat@example.org>")
    expected = MailServer("smtp+tls", "mail.example.org", 587, "chat@example.org", "p/ss", sender)
    assert mail_server("https://chat.example.org") == expected
