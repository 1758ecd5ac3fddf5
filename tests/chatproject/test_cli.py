"""The commands as an operator meets them: real processes, on an installation that does not exist yet."""

import socket
import stat

import pytest
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType

from tests.harness.forks import ForkingSite


@pytest.fixture
def fresh(tmp_path):
    with ForkingSite(
        tmp_path, {"STEADYCHAT_HOME": str(tmp_path / "home"), "STEADYCHAT_MODEL": "openai:any"}
    ) as site:
        yield site


def complaint(result):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    assert line.endswith(".")
    assert "Error:" not in line
    return line


def test_migrate_makes_a_private_home_in_which_the_other_commands_work(fresh, tmp_path):
    assert "run `migrate`" in complaint(fresh.run("add_user", "ada"))

    results = [fresh.run(*command) for command in (["migrate"], ["add_user", "ada"], ["add_token", "ada"])]

    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 3
    assert results[-1].stdout.startswith("sc_")
    key = tmp_path / "home" / "secret_key"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (key.parent, key)] == [0o700, 0o600]
    assert len(key.read_text()) >= 50

    fresh.env["STEADYCHAT_SECRET_KEY"] = "not the one that was generated"
    assert "STEADYCHAT_SECRET_KEY" in complaint(fresh.run("add_token", "ada"))


@pytest.mark.parametrize(
    ("arguments", "named"), [(["serv"], "serv"), (["add_user"], "name"), (["serve", "--port", "x"], "--port")]
)
def test_a_mistyped_command_is_one_line(fresh, arguments, named):
    assert named in complaint(fresh.run(*arguments))


def test_help_leads_with_our_own_commands(fresh):
    lines = fresh.run("--help").stdout.splitlines()

    assert [line.split()[0] for line in lines[3:6]] == ["serve", "worker", "doctor"]
    assert any("erase_user" in line and line.endswith("(GDPR Art. 17).") for line in lines)


def test_a_public_url_is_all_that_the_deployment_checks_need(fresh):
    check = ("check", "--deploy", "--fail-level", "WARNING")
    assert "SESSION_COOKIE_SECURE" in fresh.run(*check).stderr

    fresh.env["STEADYCHAT_PUBLIC_URL"] = "https://chat.example.org"
    result = fresh.run(*check)

    assert (result.returncode, result.stderr) == (0, "")


def test_a_command_explains_itself(fresh):
    result = fresh.run("add_user", "--help")

    assert (result.returncode, "--password-stdin" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("STEADYCHAT_MODEL", "gpt"),
        ("STEADYCHAT_STALL_SECONDS", "nan"),
        ("STEADYCHAT_PUBLIC_URL", "https://example.org/chat"),
        ("STEADYCHAT_SECRETKEY", "hunter2"),
        ("STEADYCHAT_APPS", "."),
        ("DATABASE_URL", "mysql://a:hunter2@b"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(fresh, name, value):
    fresh.env[name] = value

    line = complaint(fresh.run("migrate"))

    assert name in line
    assert "hunter2" not in line


@pytest.mark.parametrize("path", ["absent.Echo", "json.loads"])
def test_a_provider_that_is_none_stops_a_start(fresh, path):
    fresh.env["STEADYCHAT_PROVIDERS"] = f"echo={path}"

    assert "STEADYCHAT_PROVIDERS" in complaint(fresh.run("worker"))


@pytest.mark.parametrize("path", ["notes.txt", "notes.txt/database"])
def test_a_database_that_cannot_be_opened_is_one_line(fresh, tmp_path, path):
    (tmp_path / "notes.txt").write_text("This is not a database. " * 50)
    fresh.env["DATABASE_URL"] = f"sqlite:///{tmp_path / path}"

    assert "cannot be used" in complaint(fresh.run("migrate"))


def test_a_port_that_is_taken_is_one_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])

        assert f"port {port}" in complaint(site.run("serve", "--port", port))


def test_a_start_finishes_a_migration_that_was_cut_short_and_checks_the_secret_key(site):
    ContentType.objects.all().delete()
    site.worker()
    assert Permission.objects.filter(codename="view_user").exists()

    site.env["STEADYCHAT_SECRET_KEY"] = "not the one that was generated"
    assert "STEADYCHAT_SECRET_KEY" in complaint(site.run("worker"))


def test_no_command_runs_while_a_model_has_no_privacy_rule(fresh):
    (fresh.folder / "guestbook").mkdir()
    (fresh.folder / "guestbook/models.py").write_text(
        "from django.db import models\nclass Entry(models.Model): pass"
    )
    (fresh.folder / "own.py").write_text(
        "from chatproject.settings import *\nINSTALLED_APPS += ['guestbook']"
    )
    fresh.env |= {"DJANGO_SETTINGS_MODULE": "own", "PYTHONPATH": str(fresh.folder)}

    result = fresh.run("serve")

    assert (result.returncode, result.stderr[:39]) == (1, "Entry: This model has no privacy rule. ")
