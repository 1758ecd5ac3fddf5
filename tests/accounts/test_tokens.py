import io
from datetime import timedelta

import pytest
import requests
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Token
from accounts.tokens.actions import MOST_TOKENS
from tests.harness.client import Client, error_of
from tests.harness.waiting import PATIENCE

TOKENS, PAGE = "/api/tokens/", "/settings/tokens/"


@pytest.fixture
def make(client, ada):
    client.force_login(ada)
    return lambda **body: client.post(TOKENS, body, "application/json")


def works(client, secret):
    return type(client)().get(TOKENS, headers={"Authorization": f"Bearer {secret}"}).status_code == 200


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client, make):
    made = make(name="Nightly", days=7).json()
    secret = made.pop("token")

    assert works(client, secret)
    assert client.get(TOKENS).json() == {"results": [made], "next": None}
    assert secret not in client.get(PAGE).text
    assert timedelta(6) < Token.objects.get().expires_at - timezone.now() <= timedelta(7)
    assert client.delete(f"{TOKENS}{made['id']}/").status_code == 204
    assert not works(client, secret)


def test_a_token_cannot_make_tokens(ada):
    program = Client(ada)

    assert error_of(program.request("POST", TOKENS, {"name": "Another"})) == (403, "forbidden")
    assert program.request("POST", PAGE).url.startswith("/accounts/login/")
    assert Token.objects.count() == 1


def test_nobody_sees_or_revokes_anothers_token(client, make, eve):
    token = make(name="Nightly").json()["id"]
    client.force_login(eve)

    assert client.get(TOKENS).json()["results"] == []
    assert client.delete(f"{TOKENS}{token}/").status_code == 404
    client.post(f"{PAGE}{token}/revoke/")
    assert Token.objects.exists()


@pytest.mark.parametrize(
    "wrong", [{"name": ""}, {"name": "x" * 101}, {"days": 0}, {"days": 10**20}, {"days": None}]
)
def test_a_bad_name_or_lifetime_is_named(make, wrong):
    assert make(**{"name": "Nightly"} | wrong).json()["error"]["message"].startswith(*wrong)


def test_every_way_to_make_one_keeps_to_the_limit(client, make, ada):
    for _ in range(MOST_TOKENS):
        Token.issue(ada, "Old")

    assert "Revoke one first" in make(name="New").text
    assert "Revoke one first" in client.post(PAGE, {"name": "New", "days": 1}).text
    with pytest.raises(CommandError, match="Revoke one first"):
        call_command("add_token", "ada")


def test_the_command_takes_a_label_and_a_lifetime(client, ada):
    call_command("add_token", "ada", "--label", "Backup", "--days", "2", stdout=(output := io.StringIO()))

    assert works(client, output.getvalue().strip())
    assert timedelta(1) < Token.objects.get(name="Backup").expires_at - timezone.now() <= timedelta(2)


def test_expiry_ends_an_open_stream_and_refuses_further_requests(server, provider, ada):
    program = Client(ada, server)
    reply = program.send()
    provider.next_call().say("So far")
    url = f"{server.url}/api/messages/{reply['id']}/stream/"

    with requests.get(url, headers=program.headers, stream=True, timeout=PATIENCE) as stream:
        lines = stream.iter_lines(chunk_size=None)
        assert any(b"So far" in line for line in lines)
        Token.objects.update(expires_at=timezone.now())
        assert not any(b'"finish"' in line for line in lines)

    assert program.request("GET", TOKENS).status_code == 401
    assert Client(ada).message(reply)["status"] == "streaming"
