import pytest
from allauth.mfa.models import Authenticator
from django.core.management import call_command

from accounts import two_factor
from accounts.models import BrowserSession
from tests.accounts.ways_in import CODE, code_of, sign_in, turn_on_codes, who
from tests.conftest import PASSWORD

ACTIVATE = "/accounts/two-factor/totp/activate/"


def pass_code(client, code, name="ada"):
    client.logout()
    sign_in(client, name)
    client.post(CODE, {"code": code})
    return who(client)


def test_the_secret_is_sealed_and_each_code_works_once(client, ada):
    client.force_login(ada)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get(ACTIVATE).context["form"].secret
    spare = client.post(ACTIVATE, {"code": code_of(secret)}, follow=True).context["unused_codes"][0]

    stored = str([*Authenticator.objects.values(), dict(client.session)])
    assert [text for text in (secret, spare) if text in stored] == []
    for code in (code_of(secret, 1), spare):
        assert [pass_code(client, code) for _ in range(2)] == ["ada", ""]


def test_a_code_confirms_that_it_is_the_user_who_downloads_codes_and_turns_them_off(client, ada):
    secret, pages = turn_on_codes(ada), "/accounts/two-factor"
    client.force_login(ada)
    assert client.get(f"{pages}/totp/deactivate/", follow=True).context["reauthentication_alternatives"]
    assert two_factor.is_on(ada)

    client.post(f"{pages}/reauthenticate/", {"code": code_of(secret)})
    spare = client.post(f"{pages}/recovery-codes/generate/", follow=True).context["unused_codes"]
    assert client.get(f"{pages}/recovery-codes/download/").text.split() == spare
    client.post(f"{pages}/totp/deactivate/")
    assert not two_factor.is_on(ada)


def test_guessing_codes_is_cut_off_however_often_the_password_is_given(client, ada):
    secret = turn_on_codes(ada)
    for _ in range(5):
        pass_code(client, "guess")

    assert pass_code(client, code_of(secret)) == ""


@pytest.mark.parametrize("form", [{}, {"code": "é"}, {"code": "\0"}, {"credential": "{}"}])
def test_a_malformed_code_signs_nobody_in(client, ada, form):
    turn_on_codes(ada)
    sign_in(client)

    assert (client.post(CODE, form).status_code, who(client)) == (200, "")


def test_a_session_that_still_owes_a_code_is_found_by_erasure_and_opens_nothing(client, ada):
    turn_on_codes(ada)
    sign_in(client)

    assert BrowserSession.objects.get().user == ada
    assert client.get("/api/conversations/").status_code == 401


def test_the_admin_has_no_way_in_of_its_own(client, staff_with, root):
    turn_on_codes(root)
    staff = staff_with()
    for browser in (client, staff):
        browser.post("/admin/login/", {"username": "root", "password": PASSWORD})

    assert (who(client), who(staff)) == ("", "staff")
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/accounts/login/?next=%2Fadmin%2F"


@pytest.mark.parametrize(
    "model", ["mfa/authenticator", "socialaccount/socialaccount", "socialaccount/socialapp"]
)
def test_the_admin_cannot_attach_a_way_in_to_an_account(as_root, model):
    assert as_root.get(f"/admin/{model}/add/").status_code == 404


def test_an_admin_or_the_command_turns_them_off(as_root, ada, bob):
    for user in (ada, bob):
        turn_on_codes(user)

    as_root.post(f"/admin/accounts/user/{ada.pk}/recover/", {"two_factor": ""})
    assert Authenticator.objects.get().user == bob
    call_command("reset_two_factor", "bob")
    assert not Authenticator.objects.exists()


def test_under_another_secret_key_no_code_fits_and_the_user_is_named(client, ada, settings):
    secret = turn_on_codes(ada)
    settings.SECRET_KEY = "another"

    assert [pass_code(client, code) for code in (code_of(secret), code_of(""))] == ["", ""]
    assert two_factor.locked_out() == ["ada"]
