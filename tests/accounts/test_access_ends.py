"""What a new password and a deactivation end, by whichever page or command they come."""

from unittest.mock import patch

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.test import Client

from accounts import credentials
from accounts.invitations import actions as invitations
from accounts.jobs import clear_expired
from accounts.models import Invitation, Token, User
from accounts.passwords import resets
from accounts.tokens.actions import make_token
from assistant.actions.activation import deactivate, reactivate
from plumbing.errors import Forbidden
from tests.accounts.ways_in import CODE, code_of, sign_in, turn_on_codes, who
from tests.conftest import PASSWORD

NEW = "another long phrase"
CHOICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def ada(make_user):
    return make_user("ada", is_staff=True, is_superuser=True)


@pytest.fixture
def grant(rf, bob):
    """Gives a user every kind of access, and returns a function that names those which still work."""

    def grant(user):
        (browser := Client()).force_login(user)
        token, invitation = Token.issue(user, "A script"), invitations.invite(user, "", 1)[1]
        request = rf.get("/")
        own, made = resets.link_for(request, user), resets.link_for(request, bob, maker=user)
        checks = {
            "cookie": lambda: who(browser),
            "token": lambda: credentials.from_header(f"Bearer {token}"),
            "invitation": lambda: invitations.find(invitation),
            "own reset link": lambda: Client().get(own).status_code == 200,
            "reset link for another": lambda: Client().get(made).status_code == 200,
        }
        assert all(works() for works in checks.values())
        return lambda: [name for name, works in checks.items() if works()]

    return grant


def by_link(admin, user):
    page = admin.post(f"/admin/accounts/user/{user.pk}/recover/", {"link": ""}, follow=True)
    Client().post(page.context["secret"], CHOICE)


def by_admin(admin, user):
    form = {"password1": NEW, "password2": NEW, "usable_password": "true"}
    admin.post(f"/admin/accounts/user/{user.pk}/password/", form)


def by_command(admin, user):
    with patch("getpass.getpass", return_value=NEW):
        call_command("changepassword", user.username)


def by_themselves(admin, user):
    (browser := Client()).force_login(user)
    browser.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW})
    assert who(browser) == user.username


@pytest.mark.parametrize("set_password", [by_link, by_admin, by_command, by_themselves])
def test_a_new_password_ends_all_access_and_the_lockout(client, as_root, root, ada, grant, set_password):
    hers, roots_token = grant(ada), Token.issue(root, "A script")
    for _ in range(5):
        sign_in(client, password="a guess")

    set_password(as_root, ada)

    assert hers() == []
    assert (who(as_root), credentials.from_header(f"Bearer {roots_token}")[0]) == ("root", root)
    assert sign_in(client, password=NEW).url == "/"


def test_so_does_turning_the_password_off(as_root, ada, grant):
    hers = grant(ada)

    as_root.post(
        f"/admin/accounts/user/{ada.pk}/password/", {"usable_password": "false", "unset-password": ""}
    )

    assert hers() == []


def test_an_administrator_who_sets_their_own_password_stays_signed_in(as_root, root):
    by_admin(as_root, root)

    assert as_root.get("/admin/").status_code == 200
    assert User.objects.get().check_password(NEW)


@pytest.mark.parametrize("ends_nothing", [False, True], ids=["saved", "as 0.1.0 left it"])
def test_reactivation_revives_nothing(ada, grant, ends_nothing):
    hers = grant(ada)
    if ends_nothing:
        User.objects.filter(pk=ada.pk).update(is_active=False)
    else:
        deactivate(ada)

    reactivate(ada)

    assert hers() == []


def test_other_changes_end_nothing(ada, grant):
    hers = grant(ada)

    ada.first_name = "Ada"
    ada.save()

    assert len(hers()) == 5


def test_hashing_the_same_password_afresh_revokes_no_token(client, make_user, settings):
    settings.PASSWORD_HASHERS = [
        *settings.PASSWORD_HASHERS,
        "django.contrib.auth.hashers.ScryptPasswordHasher",
    ]
    user = make_user("ada", password=make_password(PASSWORD, hasher="scrypt"))
    Token.issue(user, "A script")

    sign_in(client)

    assert User.objects.get().password != user.password
    assert Token.objects.exists()


def test_a_reset_ends_a_sign_in_that_waits_for_its_code(client, as_root, ada):
    secret = turn_on_codes(ada)
    sign_in(client)

    by_link(as_root, ada)
    client.post(CODE, {"code": code_of(secret)})

    assert who(client) == ""


def test_a_reset_gives_no_more_guesses_at_the_code(client, as_root, ada):
    secret = turn_on_codes(ada)
    sign_in(client)
    for _ in range(5):
        client.post(CODE, {"code": "guess"})

    by_link(as_root, ada)
    sign_in(client, password=NEW)

    assert "Too many failed" in client.post(CODE, {"code": code_of(secret)}).text


def test_a_request_that_began_before_a_reset_makes_no_token(as_root, ada):
    by_admin(as_root, ada)

    with pytest.raises(Forbidden):
        make_token(ada, "Late", None)


def test_a_reset_link_dies_when_its_maker_loses_their_rights(ada, grant):
    hers = grant(ada)

    User.objects.filter(pk=ada.pk).update(is_superuser=False)

    assert "reset link for another" not in hers()


def test_a_legal_hold_keeps_the_ended_invitation(as_root, ada):
    key = invitations.invite(ada, "", 1)[1]
    User.objects.filter(pk=ada.pk).update(legal_hold=True)

    by_admin(as_root, ada)
    clear_expired()

    assert (invitations.find(key), Invitation.objects.count()) == (None, 1)


def test_each_page_that_sets_a_password_says_what_that_ends(as_root, ada, rf):
    link = resets.link_for(rf.get("/"), ada)

    for page in ("/accounts/password/change/", f"/admin/accounts/user/{ada.pk}/password/", link):
        assert "revokes all its API tokens" in as_root.get(page).text
