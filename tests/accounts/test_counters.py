import pytest
from django.test import Client
from redis import Redis

from accounts.models import Counter
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from tests.accounts.ways_in import CODE, code_of, sign_in, turn_on_codes, who
from tests.conftest import PASSWORD

CUT_OFF = "Too many failed"


def test_guesses_add_up_across_host_names_and_spellings(client, make_user):
    make_user("strasse")
    for port, name in enumerate(["strasse", "STRASSE", "straße", "ｓtrasse", "Strasse"], 1):
        sign_in(client, name, "a guess", headers={"Host": f"localhost:{port}"})

    assert CUT_OFF in sign_in(client, "strasse").text


def test_the_counts_are_where_every_process_sees_them_and_name_no_address(client, ada, settings):
    sign_in(client, password="a guess")

    in_database = Counter.objects.values_list("pk", flat=True)
    keys = Redis.from_url(settings.REDIS_URL).keys() if settings.REDIS_URL else in_database
    assert keys
    assert "127.0.0.1" not in str(list(keys))


def test_a_right_password_or_code_neither_adds_to_nor_clears_its_addresss_count(client, ada, bob):
    secret = turn_on_codes(ada)
    for number in range(9):
        sign_in(client, f"user{number}", "a guess")

    sign_in(client)
    client.post(CODE, {"code": code_of(secret)})

    assert who(client) == "ada"
    assert [CUT_OFF in sign_in(Client(), "bob", "a guess").text for _ in range(2)] == [False, True]
    assert sign_in(Client(REMOTE_ADDR="192.0.2.1"), "bob").url == "/"


def test_an_address_can_try_only_so_many_codes(client, ada, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"two_factor": "2/m/ip"}
    turn_on_codes(ada)
    sign_in(client)

    assert [client.post(CODE, {"code": "guess"}).status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.sqlite
def test_an_erasure_takes_the_users_own_counts_and_no_others(transactional_db, ada, bob, next_mail):
    def counts():
        return set(Counter.objects.values_list("pk", flat=True))

    def blunder(user):
        turn_on_codes(user)
        sign_in(browser := Client(), user.username)
        browser.post(CODE, {"code": "guess"})
        browser.post("/accounts/password/forgot/", {"email": user.email})
        next_mail()
        browser.force_login(user)
        browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
        browser.post("/settings/email/", {"email": "new@example.org"})
        next_mail()
        browser.post("/accounts/reauthenticate/", {"password": "a guess"})
        browser.post("/accounts/password/change/", {"oldpassword": PASSWORD})

    blunder(bob)
    others = counts()
    blunder(ada)
    assert len(counts() - others) == 7

    erase_user(ada.pk, COMMAND)

    assert counts() == others
