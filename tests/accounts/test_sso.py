import dataclasses
from uuid import UUID

import pytest
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import Client

from accounts import first_run
from accounts.invitations.actions import invite
from accounts.models import BrowserSession, Invitation, User
from accounts.sessions import SessionStore
from chatproject.environment import sign_in as sign_in_environment
from tests.accounts.identity_provider import IdentityProvider
from tests.accounts.ways_in import CODE, code_of, sign_in, turn_on_codes, who
from tests.conftest import PASSWORD
from tests.privacy.working import finish_deleting

START, CONNECTION, DELETE = "/accounts/sso/", "/accounts/sso/connection/", "/settings/delete/"
GROUPS = "cn=eng,dc=acme=Engineers; ops=Engineers; sales=Sales"
BASIC, POST = "client_secret_basic", "client_secret_post"
OBJECT_IDS = [str(UUID(int=number)) for number in range(25)]
OVERAGE = {"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": "unused"}}}


@pytest.fixture
def idp(db, settings, monkeypatch):
    with IdentityProvider() as idp:
        for name, value in (
            idp.env | {"STEADYCHAT_OIDC_SIGN_UP": "on", "STEADYCHAT_OIDC_GROUPS": GROUPS}
        ).items():
            monkeypatch.setenv(name, value)
        settings.OIDC = sign_in_environment.identity_provider()
        cache.clear()
        yield idp


@pytest.fixture
def go(client, idp):
    """From one of our pages to the provider and back."""
    return lambda page=START, **form: client.get(idp.approve(client.post(page, form).context["url"]))


@pytest.fixture
def grace(go, root):
    go()
    return User.objects.get(username="grace")


def test_a_newcomer_gets_an_account_with_no_password_and_finds_it_again(client, go, idp, grace):
    idp.person |= {"preferred_username": "renamed", "email": "new@example.org"}

    assert go(next="/settings/").url == "/settings/"
    assert (who(client), grace.email, grace.has_usable_password()) == ("grace", "grace@example.org", False)
    assert grace.sign_ins.count() == 2


@pytest.mark.parametrize(
    ("claimed", "name"),
    [
        ("ADA", "ADA2"),
        ("Grace H\0opper", "Grace-Hopper"),
        (["x"], "grace"),
        ("x" * 999, "x" * 140),
        ("a" * 32, "a" * 32 + "2"),
    ],
)
def test_any_claimed_name_becomes_a_free_and_valid_one(client, go, idp, ada, claimed, name):
    idp.person["preferred_username"] = claimed
    go()

    assert who(client) == name


def test_an_address_alone_links_no_account(client, go, idp, ada):
    idp.person |= {"email": "ADA@example.org", "email_verified": True}
    assert "connect Acme" in go().text
    assert (who(client), SocialAccount.objects.count()) == ("", 0)

    idp.person["email_verified"] = False
    go()
    assert (who(client), User.objects.get(username="grace").email) == ("grace", "")


def test_a_user_connects_their_own_account_after_giving_their_password(client, go, ada):
    sign_in(client)
    assert client.get(CONNECTION).url.startswith("/accounts/reauthenticate/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})

    assert go(CONNECTION, connect="").url == "/settings/"
    client.logout()
    go()
    assert who(client) == "ada"

    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    client.post(CONNECTION, {"disconnect": ""})
    assert not SocialAccount.objects.exists()


def test_an_identity_belongs_to_one_account(client, go, grace, ada):
    client.force_login(ada)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})

    assert "connected to another account" in go(CONNECTION, connect="").text
    with pytest.raises(CommandError, match="connected to grace"):
        call_command("connect_user", "ada", "g-1")


def test_another_providers_subject_is_someone_else(client, go, settings, ada):
    SocialAccount.objects.create(user=ada, provider="https://former.example.org", uid="g-1")
    go()

    assert who(client) == "grace"


@pytest.mark.parametrize(
    ("claim", "groups"),
    [
        (["cn=eng,dc=acme", "Chess"], {"Engineers"}),
        ("ops", {"Engineers"}),
        ([], set()),
        (None, set()),
        ([{}], set()),
    ],
)
def test_each_sign_in_adds_and_removes_only_mapped_groups(go, idp, grace, claim, groups):
    grace.groups.create(name="By hand")
    grace.groups.create(name="Sales")
    idp.person["groups"] = claim
    go()

    assert {group.name for group in grace.groups.all()} == {"By hand", *groups}


def test_the_groups_claim_may_be_nested_and_only_in_the_id_token(go, idp, settings, grace):
    settings.OIDC = dataclasses.replace(settings.OIDC, groups_claim="realm.roles")
    idp.in_id_token = {"realm": {"roles": ["sales"]}}
    go()

    assert grace.groups.get().name == "Sales"


@pytest.mark.parametrize(
    ("token", "directory", "groups"),
    [
        (OVERAGE, [OBJECT_IDS[24]], {"Team 24", "By name"}),
        ({"hasgroups": True}, [OBJECT_IDS[24]], {"Team 24", "By name"}),
        (OVERAGE, [], {"By name"}),
        (OVERAGE, None, {"Team 0", "By name"}),
        ({"_claim_names": {"address": "src1"}}, OBJECT_IDS, set()),
        ({}, OBJECT_IDS, set()),
    ],
    ids=["moved", "hasgroups", "in none of ours", "Graph refuses", "another claim", "no groups"],
)
def test_groups_that_entra_leaves_out_are_looked_up_or_else_kept(
    go, idp, settings, grace, token, directory, groups
):
    mapping = [(group, f"Team {number}") for number, group in enumerate(OBJECT_IDS)]
    settings.OIDC = dataclasses.replace(settings.OIDC, groups=[*mapping, ("ops", "By name")])
    grace.groups.create(name="Team 0")
    grace.groups.create(name="By name")
    idp.in_id_token, idp.directory = token, directory

    assert go().status_code == 302
    assert {group.name for group in grace.groups.all()} == groups


@pytest.mark.parametrize("advertised", [None, [BASIC, POST]])
@pytest.mark.parametrize("registered", [BASIC, POST])
def test_either_kind_of_client_signs_in_and_is_refused_once_at_most(
    client, go, idp, root, advertised, registered
):
    idp.auth_method = registered
    idp.discovery = {"token_endpoint_auth_methods_supported": advertised} if advertised else {}

    assert ([go().status_code, go().status_code], who(client)) == ([302, 302], "grace")
    assert idp.refusals <= 1


@pytest.mark.parametrize(
    ("secret", "provider"),
    [("a+b%2F:c=", {}), ("a+b%2F:c=", {"unescape": str}), ("", {"auth_method": POST})],
    ids=["escaped", "as it is", "public client"],
)
def test_any_secret_reaches_the_provider_as_it_expects(client, go, idp, settings, root, secret, provider):
    settings.OIDC = dataclasses.replace(settings.OIDC, client_secret=secret)
    vars(idp).update(provider, secret=secret)
    go()

    assert who(client) == "grace"


def test_where_a_refusal_spends_the_code_the_second_sign_in_works(go, idp, root):
    idp.auth_method, idp.refusal_spends_code = POST, True

    assert [go().status_code, go().status_code] == [502, 302]


def test_a_wrong_secret_signs_nobody_in(client, go, idp, root):
    idp.secret = "another"

    assert (go().status_code, who(client)) == (502, "")


def test_two_factor_codes_still_apply_and_the_providers_tokens_are_kept_nowhere(client, go, idp, grace):
    def stored():
        sessions = [SessionStore(each.pk).load() for each in BrowserSession.objects.all()]
        return str([*sessions, *SocialAccount.objects.values()])

    secret, seen = turn_on_codes(grace), stored()
    assert (go().url, who(client)) == (CODE, "")
    seen += stored()
    client.post(CODE, {"code": code_of(secret)})

    assert who(client) == "grace"
    assert [token for token in idp.issued if token in seen + stored()] == []
    assert not SocialToken.objects.exists()


def test_a_deactivated_user_stays_out(client, go, grace):
    User.objects.update(is_active=False)
    client.logout()

    assert (go().url, who(client)) == ("/accounts/inactive/", "")


@pytest.mark.parametrize(
    "wrong", [{"aud": "another"}, {"iss": "https://example.org"}, {"exp": 1}, {"sub": "g-2"}]
)
def test_an_id_token_that_is_not_right_signs_nobody_in(client, go, idp, ada, wrong):
    idp.in_id_token = wrong

    assert (go().status_code, who(client)) == (502, "")


def test_an_answer_works_only_in_the_browser_that_asked(client, idp, ada):
    answer = idp.approve(client.post(START).context["url"])

    assert (other := type(client)()).get(answer).status_code == 400
    assert who(other) == ""


def test_a_provider_that_does_not_answer_is_named(client, idp, settings):
    settings.OIDC = dataclasses.replace(settings.OIDC, issuer=f"{idp.url}/nothing")

    assert "Acme gave no valid answer" in client.post(START).text


def test_without_open_sign_up_it_takes_an_invitation(client, go, settings, root):
    settings.OIDC = dataclasses.replace(settings.OIDC, sign_up=False)
    assert "Ask an administrator for an invitation" in go().text

    key = invite(root, "", 1, [Group.objects.create(name="Guests")])[1]
    go(f"/accounts/invitation/?key={key}", sso="")

    assert (who(client), User.objects.get(groups__name="Guests").username) == ("grace", "grace")
    assert not Invitation.objects.exists()


def test_only_the_first_run_link_makes_the_first_account(client, go, settings):
    settings.SSO_ONLY = True
    assert go().status_code == 403

    go(first_run.path())

    assert client.get("/admin/").status_code == 200


def test_someone_with_no_password_confirms_at_the_provider_and_deletes_their_account(
    transactional_db, client, go, idp, settings, grace
):
    settings.SSO_ONLY = True
    confirm = client.get(DELETE).url

    assert go(confirm).url == DELETE
    assert (idp.asked["prompt"], idp.asked["max_age"]) == ("login", "0")
    client.post(DELETE, {"confirmation": "grace"})
    finish_deleting()
    assert not User.objects.filter(pk=grace.pk).exists()


@pytest.mark.parametrize(("person", "token"), [({"sub": "g-2"}, {}), ({}, {"auth_time": 1})])
def test_another_identity_or_an_old_sign_in_confirms_nothing(client, go, idp, grace, person, token):
    idp.person, idp.in_id_token = idp.person | person, token

    assert go(client.get(DELETE).url).status_code == 403
    assert client.get(DELETE).status_code == 302


def test_nobody_gives_themselves_a_password_that_would_outlive_their_place_at_the_provider(client, go, grace):
    go(client.get(DELETE).url)  # she has just confirmed that it is her

    for step in ("set", "change"):
        form = {"password1": PASSWORD, "password2": PASSWORD}
        assert client.post(f"/accounts/password/{step}/", form).status_code == 404
    assert not User.objects.get(pk=grace.pk).has_usable_password()


def test_sso_only_signs_out_those_who_came_by_password_and_nobody_else(client, go, settings, grace, ada, bob):
    hers, his = turn_on_codes(grace), turn_on_codes(bob)
    go()
    client.post(CODE, {"code": code_of(hers)})
    sign_in(by_password := Client())
    sign_in(half_way := Client(), "bob")
    assert who(by_password) == "ada"

    settings.SSO_ONLY = True
    half_way.post(CODE, {"code": code_of(his)})

    assert [who(browser) for browser in (client, by_password, half_way)] == ["grace", "", ""]


def test_sso_only_takes_no_password_anywhere(client, idp, settings, root, ada):
    settings.SSO_ONLY = True
    call_command("connect_user", "root", idp.person["sub"])
    as_root = Client()
    as_root.get(idp.approve(as_root.post(START).context["url"]))
    invitation = f"/accounts/invitation/?key={invite(root, '', 1)[1]}"
    users = "/admin/accounts/user"

    sign_in(client)
    client.post("/admin/login/", {"username": "root", "password": PASSWORD})
    client.post(invitation, {"username": "eve", "password1": PASSWORD, "password2": PASSWORD})
    assert (who(client), User.objects.count()) == ("", 2)
    for page in ("/accounts/login/", invitation):
        assert 'type="password"' not in client.get(page).text
    for step in ("change", "forgot", "choose"):
        assert as_root.get(f"/accounts/password/{step}/").status_code == 404
    assert {as_root.get(f"{users}/{page}/").status_code for page in ("add", f"{ada.pk}/password")} == {403}
    assert as_root.post(f"{users}/{ada.pk}/recover/", {"link": ""}).context["secret"] == ""
    assert "../password/" not in as_root.get(f"{users}/{ada.pk}/change/").text

    assert as_root.get(DELETE).url.startswith("/accounts/sso/confirm/")


@pytest.mark.parametrize(
    ("name", "value"),
    [("ISSUER", "http://id.example.org"), ("CLIENT_ID", ""), ("GROUPS", "eng"), ("SIGN_UP", "maybe")],
)
def test_a_wrong_setting_is_named(idp, monkeypatch, name, value):
    monkeypatch.setenv(f"STEADYCHAT_OIDC_{name}", value)

    with pytest.raises(ImproperlyConfigured, match=f"STEADYCHAT_OIDC_{name}"):
        sign_in_environment.identity_provider()


def test_without_a_provider_its_pages_do_not_exist(client, ada):
    assert (client.post(START).status_code, client.get(f"{START}callback/").status_code) == (404, 404)


def test_disconnecting_gives_up_the_groups_that_the_provider_gave(client, go, idp, grace):
    idp.person["groups"] = ["sales"]
    go()
    grace.groups.add(Group.objects.create(name="Choir"))
    grace.set_password(PASSWORD)
    grace.save()
    sign_in(client, "grace")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert grace.groups.count() == 2

    client.post(CONNECTION, {"disconnect": ""})

    assert (SocialAccount.objects.count(), [group.name for group in grace.groups.all()]) == (0, ["Choir"])
