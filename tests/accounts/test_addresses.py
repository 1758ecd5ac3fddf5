"""Signing in with an e-mail address, and changing it."""

import re
from unittest.mock import patch

import pytest
from django.contrib.auth.hashers import get_hasher, make_password
from django.core.management import CommandError
from django.test import Client

from accounts.management.base import find_user
from accounts.models import User
from tests.accounts.ways_in import sign_in, who
from tests.conftest import PASSWORD
from tests.harness.ports import free_port

PAGE, NEW, OTHER_PASSWORD = "/settings/email/", "new@example.org", "another long phrase"


def confirmed_browser(user, password=PASSWORD):
    (browser := Client()).force_login(user)
    browser.post("/accounts/reauthenticate/", {"password": password})
    return browser


def opens(login, password=PASSWORD):
    sign_in(browser := Client(), login, password)
    return who(browser)


def addresses_of(user):
    return User.objects.values_list("email", "unconfirmed_email").get(pk=user.pk)


def link_in(mail):
    return re.search(r"https://chat\.example\.org(/\S+)", mail.get_content())[1]


@pytest.fixture
def eve(make_user):
    return make_user("eve", password=make_password(OTHER_PASSWORD))


def test_an_address_in_any_case_and_of_any_length_signs_in(ada, make_user):
    long = make_user("long", email=f"{'a' * 200}@example.org")

    assert [opens(" ADA@Example.org "), opens(long.email), opens(ada.email, "a guess")] == ["ada", "long", ""]


def test_of_accounts_that_share_an_address_the_password_picks_one(ada, make_user):
    make_user("twin", email=ada.email, password=make_password(OTHER_PASSWORD))

    assert [opens(ada.email), opens(ada.email, OTHER_PASSWORD)] == ["ada", "twin"]


@pytest.mark.parametrize(("password", "by_address"), [(OTHER_PASSWORD, "ada"), (PASSWORD, "ada@example.org")])
def test_a_name_that_is_anothers_address_still_signs_in(ada, make_user, password, by_address):
    make_user(ada.email, email="", password=make_password(password))

    assert [opens(ada.email, password), opens(ada.email)] == [ada.email, by_address]


def test_the_lockout_covers_name_and_address_and_does_not_tell_that_they_belong_together(client, ada):
    for _ in range(5):
        sign_in(client, "ada", "a guess")

    answers = [sign_in(client, login).context["form"].errors for login in (ada.email, "nobody@example.org")]

    assert who(client) == ""
    assert answers[0] == answers[1]


def test_entering_anothers_address_gives_no_free_guesses_at_their_password(ada, eve):
    User.objects.filter(pk=eve.pk).update(unconfirmed_email=ada.email)

    assert [opens(ada.email, OTHER_PASSWORD) for _ in range(6)] == ["eve"] * 6
    assert opens("ada") == ""  # each was tried as her password, and counted


def test_the_work_of_a_sign_in_does_not_tell_who_has_an_address(ada, eve):
    def hashes(login, password):
        User.objects.filter(pk=eve.pk).update(unconfirmed_email=login)
        with patch.object(get_hasher(), "encode", wraps=get_hasher().encode) as encode:
            opens(login, password)
        return encode.call_count

    counts = {hashes(login, password) for login in (ada.email, NEW) for password in ("guess", OTHER_PASSWORD)}

    assert len(counts) == 1
    assert min(counts) > 1


def test_nobody_is_crowded_out_of_their_own_address(make_user):
    for name in "abcd":
        make_user(name, unconfirmed_email="ada@example.org")
    make_user("ada")

    assert opens("ada@example.org") == "ada"


def test_a_change_takes_the_password_first(client, ada):
    client.force_login(ada)

    page = client.post(PAGE, {"email": NEW}, follow=True)

    assert page.request["PATH_INFO"] == "/accounts/reauthenticate/"
    assert addresses_of(ada) == (ada.email, "")


def test_without_a_mail_server_an_address_is_changed_and_removed_at_once(ada):
    browser = confirmed_browser(ada)

    assert NEW in browser.post(PAGE, {"email": NEW}, follow=True).text
    assert [opens(NEW), opens(ada.email)] == ["ada", ""]

    browser.post(PAGE, {"email": ""})
    assert addresses_of(ada) == ("", "")


def test_saving_the_same_address_leaves_it_confirmed(ada):
    confirmed_browser(ada).post(PAGE, {"email": ada.email.upper()})

    assert addresses_of(ada) == (ada.email, "")


def test_entering_anothers_address_looks_the_same_and_takes_nothing(ada, eve):
    browser = confirmed_browser(eve, OTHER_PASSWORD)

    pages = [
        browser.post(PAGE, {"email": each}, follow=True).text.replace(each, "") for each in (NEW, ada.email)
    ]

    assert pages[0] == pages[1]
    assert (find_user(ada.email), opens(ada.email)) == (ada, "ada")


def test_an_unconfirmed_address_gets_no_reset_mail_and_stands_for_nobody(client, make_user, next_mail):
    make_user("eve", unconfirmed_email=NEW)

    client.post("/accounts/password/forgot/", {"email": NEW})
    client.post("/accounts/password/forgot/", {"email": "eve@example.org"})

    assert next_mail()["To"] == "eve@example.org"
    assert not User.objects.has_address(NEW)  # or single sign-on would turn its real owner away
    with pytest.raises(CommandError, match="only an unconfirmed address of eve"):
        find_user(NEW)


def test_a_mailed_link_confirms_it_for_that_account_only_and_the_old_address_is_told(ada, bob, next_mail):
    (browser := confirmed_browser(ada)).post(PAGE, {"email": NEW})
    link = link_in(mail := next_mail())

    assert mail["To"] == NEW
    assert Client().post(link).url.startswith("/accounts/login/")
    assert confirmed_browser(bob).post(link).status_code == 404
    assert browser.get(link).status_code == 200
    assert addresses_of(ada) == (ada.email, NEW)

    browser.post(link)

    assert (addresses_of(ada), next_mail()["To"]) == ((NEW, ""), ada.email)


def test_a_link_confirms_no_other_address_than_it_was_sent_to(ada, next_mail):
    browser = confirmed_browser(ada)
    for address in (NEW, "someone-else@example.org"):
        browser.post(PAGE, {"email": address})
    first, _ = next_mail(), next_mail()

    assert browser.post(link_in(first)).status_code == 404


def test_an_address_that_another_account_has_cannot_be_confirmed(ada, bob, next_mail):
    (browser := confirmed_browser(ada)).post(PAGE, {"email": bob.email})

    assert "Another account has this address" in browser.post(link_in(next_mail())).text
    assert find_user(bob.email) == bob


def test_a_mail_server_that_is_down_changes_nothing_and_attempts_are_limited(ada, next_mail, settings):
    settings.EMAIL_PORT = free_port()
    browser = confirmed_browser(ada)

    pages = [browser.post(PAGE, {"email": NEW}).text for _ in range(6)]

    assert ["did not take the e-mail" in page for page in pages] == [True] * 5 + [False]
    assert "too many links" in pages[-1]
    assert addresses_of(ada) == (ada.email, "")


def test_an_administrator_confirms_an_address_by_entering_it(as_root, make_user):
    user = make_user("ada", email="", unconfirmed_email=NEW)
    page = as_root.get(f"/admin/accounts/user/{user.pk}/change/")
    inlines = [each.formset.management_form for each in page.context["inline_admin_formsets"]]
    form = {field.html_name: 0 for inline in inlines for field in inline}
    form |= {"username": "ada", "email": NEW, "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}

    as_root.post(page.request["PATH_INFO"], form)

    assert NEW in page.text
    assert addresses_of(user) == (NEW, "")


def test_staff_cannot_confirm_an_address_for_themselves(staff_with):
    staff = staff_with("change_user", "recover_user")

    assert 'name="email"' not in staff.get(f"/admin/accounts/user/{User.objects.get().pk}/change/").text
