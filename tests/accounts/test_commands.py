import io

import pytest
from django.core.management import CommandError, call_command

from accounts import credentials
from accounts.models import User
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8"))
        call_command(*arguments)
        return capsys.readouterr().out

    return run


def test_a_new_user_has_no_password_and_no_powers_and_a_missing_administrator_is_named(run):
    assert "no administrator yet" in run("add_user", "grace")

    user = User.objects.get()
    assert not any([user.has_usable_password(), user.is_staff, user.is_superuser])


def test_add_user_takes_an_address_powers_and_a_password(run):
    options = ["--email", "grace@example.org", "--admin", "--password-stdin"]

    run("add_user", "grace", *options, stdin=f"{PASSWORD}\r\n".encode())

    user = User.objects.get(email="grace@example.org", is_staff=True, is_superuser=True)
    assert user.check_password(PASSWORD)


@pytest.mark.parametrize(
    ("arguments", "stdin", "reason"),
    [
        (["ADA"], b"", "already exists"),
        ([""], b"", "username: .* blank"),
        (["two words"], b"", "valid username"),
        (["bad\udcffbyte"], b"", "valid username"),
        (["grace", "--email", "nowhere"], b"", "valid email"),
        (["grace", "--password-stdin"], b"", "too short"),
        (["grace", "--password-stdin"], b"password\n", "too common"),
        (["grace", "--password-stdin"], b"not UTF-8: \xff\n", "cannot be typed"),
        (["grace", "--password-stdin"], b"with a NUL: \x00\n", "cannot be typed"),
    ],
)
def test_add_user_says_why_it_refuses(run, ada, arguments, stdin, reason):
    with pytest.raises(CommandError, match=reason):
        run("add_user", *arguments, stdin=stdin)

    assert User.objects.get() == ada


@pytest.mark.parametrize("name", ["ADA", "Ada@Example.org", "{.pk}"])
def test_add_token_prints_a_token_for_a_name_an_address_or_an_id(run, ada, bob, name):
    token = run("add_token", name.format(ada)).splitlines()[-1]

    assert credentials.from_header(f"Bearer {token}")[0] == ada


@pytest.mark.parametrize(
    ("name", "reason"),
    [("nobody", "No user"), ("", "No user"), ("ada@example.org", "give the id"), ("gone", "deactivated")],
)
def test_add_token_says_why_it_refuses(run, ada, make_user, name, reason):
    make_user("twin", email=ada.email)
    make_user("gone", email="", is_active=False)

    with pytest.raises(CommandError, match=reason):
        run("add_token", name)


def test_djangos_own_command_sees_that_a_name_is_taken_in_another_letter_case(ada):
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", "--noinput", "--username", "ADA", "--email", "ada@example.com")
