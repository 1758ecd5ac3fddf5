import pytest

from accounts.models import BrowserSession, User
from tests.accounts.ways_in import sign_in
from tests.conftest import PASSWORD


def is_signed_in(client):
    return client.get("/api/conversations/").status_code == 200


@pytest.mark.parametrize(("name", "typed"), [("ada", "ada"), ("Ada", " aDA "), ("Émile", "éMILE")])
def test_a_name_in_any_case_and_its_password_sign_in(client, make_user, name, typed):
    user = make_user(name)

    assert sign_in(client, typed).url == "/"
    assert is_signed_in(client)
    assert BrowserSession.objects.get().user == user


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(client, ada):
    answers = [sign_in(client, name, "a guess").context["form"].errors for name in ("ada", "nobody")]

    assert answers[0] == answers[1]
    assert not is_signed_in(client)


def test_a_deactivated_user_cannot_sign_in(client, make_user):
    make_user("ada", is_active=False)

    assert client.get(sign_in(client).url).status_code == 200
    assert not is_signed_in(client)


def test_guessing_is_cut_off_even_for_the_right_password(client, ada):
    for _ in range(5):
        sign_in(client, password="a guess")

    assert "Too many failed" in sign_in(client).text
    assert not is_signed_in(client)


@pytest.mark.parametrize(
    ("wanted", "given"), [("/c/1/", "/c/1/"), ("https://example.org/", "/"), ("//example.org/", "/")]
)
def test_signing_in_leads_on_only_within_the_site(client, ada, wanted, given):
    assert sign_in(client, query_params={"next": wanted}).url == given


def test_signing_out_takes_a_post_and_ends_the_session(client, ada):
    client.force_login(ada)
    client.get("/accounts/logout/")
    assert is_signed_in(client)

    client.post("/accounts/logout/")

    assert not BrowserSession.objects.filter(user=ada).exists()


def test_changing_the_password_signs_out_other_browsers_only(client, ada):
    other, new = type(client)(), "another long passphrase"
    for browser in (client, other):
        browser.force_login(ada)

    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": new, "password2": new})

    assert (is_signed_in(client), is_signed_in(other)) == (True, False)


def test_nobody_can_sign_up(client, ada):
    client.post("/accounts/signup/", {"username": "eve", "password1": PASSWORD, "password2": PASSWORD})

    assert User.objects.get() == ada


@pytest.mark.parametrize("signed_in", [False, True])
@pytest.mark.parametrize(
    "page", ["login", "logout", "signup", "inactive", "reauthenticate", "password/change"]
)
def test_every_account_page_opens(client, ada, page, signed_in):
    if signed_in:
        client.force_login(ada)

    assert client.get(f"/accounts/{page}/", follow=True).status_code == 200


@pytest.mark.parametrize("page", ["/accounts/logout/", "/admin/logout/"])
def test_every_way_to_sign_out_has_the_browser_forget_its_drafts(client, root, page):
    client.force_login(root)

    assert "Clear-Site-Data" not in client.get("/admin/")
    assert client.post(page)["Clear-Site-Data"] == '"storage"'
