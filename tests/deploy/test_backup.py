"""The commands in docs/backups.md, on an installation with its own home and database."""

import os
import shutil
import sys
import uuid

import psycopg
import pytest

from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client, text_of
from tests.harness.daemons import postgres_programs
from tests.harness.forks import ForkingSite
from tests.harness.recipes import follow
from tests.harness.site import ROOT
from tests.privacy.move.moving import MESSAGES, forge

ADD_USERS = """
from accounts.models import Token, User
from assistant.models import Endpoint
for name in ("ada", "bob"):
    print(Token.issue(User.objects.create(username=name), "A test"))
Endpoint.objects.create(name="house", protocol="openai", api_key="sealed")
"""
SHOW = """
from accounts.models import User
from assistant.models import Endpoint
print(*sorted(User.objects.values_list("username", flat=True)), Endpoint.objects.get().api_key)
"""


class Bearer(Client):
    """A user of an installation whose database is not this process's."""

    def __init__(self, token, server):
        self.server, self.headers = server, {"Authorization": f"Bearer {token}"}


@pytest.fixture(
    params=[
        pytest.param("SQLite", marks=pytest.mark.sqlite),
        pytest.param("PostgreSQL", marks=[pytest.mark.postgres, pytest.mark.everything]),
    ]
)
def own(request, provider, tmp_path):
    (command := tmp_path / "bin" / "steadychat").parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/manage.py" "$@"\n')
    command.chmod(0o700)
    env = {
        "PATH": f"{command.parent}:{os.environ['PATH']}",
        "STEADYCHAT_HOME": str(tmp_path / "the home"),
        "STEADYCHAT_MODEL": "openai:scripted",
        "STEADYCHAT_AUTO_TITLE": "false",
        "OPENAI_BASE_URL": provider.url,
    }
    if request.param == "PostgreSQL":
        env["DATABASE_URL"] = new_database(request.getfixturevalue("postgres"))
        env["PATH"] += f":{postgres_programs()}"
    with ForkingSite(tmp_path, env) as site:
        yield site


@pytest.fixture
def home(tmp_path):
    return tmp_path / "the home"


def new_database(postgres):
    """Owned by a role with no other privileges, as an operator's is."""
    name = f"restored_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN")
        connection.execute(f"CREATE DATABASE {name} OWNER {name}")
    return f"postgres://{name}@127.0.0.1:{postgres.port}/{name}"


def shell(site, code):
    done = site.run("shell", "-v0", "-c", code)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def refusal(site, *arguments):
    done = site.run(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_restore_brings_back_what_was_kept_and_nothing_that_was_deleted(own, home, provider, tmp_path):
    server = own.serve()
    ada, bob = (Bearer(token, server) for token in shell(own, ADD_USERS))
    file, deleted = upload(ada, b"Ada's notes"), ada.conversation()
    upload(bob, b"Bob's notes")
    reply = ada.send("Walruses?", attachments=[file["id"]])
    provider.next_call().say("Begun ")
    ada.until_text(reply, "Begun ")

    follow("Back up", tmp_path, own.env, page="backups")

    upload(ada, b"Too late")
    assert ada.request("DELETE", f"/api/conversations/{deleted}/").status_code == 204
    assert own.run("erase_user", "bob", "--yes").returncode == 0
    assert "stop every process" in refusal(own, "restore", "steadychat.zip", "--yes")
    server.kill()
    shutil.copy(tmp_path / "steadychat.zip", tmp_path / "bad.zip")
    forge(tmp_path / "bad.zip", entry=MESSAGES, replacing=(b'"user"', b'"user",1'))
    assert "damaged" in refusal(own, "restore", "bad.zip", "--yes")
    assert (shell(own, SHOW), len(list(home.glob("files/*/*")))) == (["ada", "sealed"], 2)
    (home / "files" / "attachments" / file["id"]).write_text("Rotten")

    follow("Restore", tmp_path, own.env, page="backups")

    ada.server = bob.server = own.serve()
    ended = ada.message(reply)
    assert (text_of(ended), ended["error"]["code"]) == ("Begun ", "restored")
    assert len(ada.get("/api/search/?q=walruses")["results"]) == 1
    assert ada.request("GET", f"/api/conversations/{deleted}/").status_code == 404
    assert bob.request("GET", "/api/conversations/").status_code == 401
    assert ada.request("GET", f"/api/attachments/{file['id']}/").content == b"Ada's notes"
    assert {path.read_bytes() for path in home.glob("files/*/*")} == {b"Ada's notes"}


@pytest.mark.everything
def test_a_new_machine_needs_the_latest_journal_and_gets_the_secret_key(own, home, tmp_path, request):
    own.run("migrate").check_returncode()
    shell(own, ADD_USERS)
    own.run("backup", "--output", "steadychat.zip").check_returncode()
    own.run("erase_user", "bob", "--yes").check_returncode()
    (home / "journal").rename(tmp_path / "latest-journal")
    shutil.rmtree(home)
    home.mkdir()
    (home / "steadychat.sqlite3").write_text("What a failing disk has left. " * 100)

    assert "--journal FOLDER" in refusal(own, "restore", "steadychat.zip", "--yes")
    blind = own.run("restore", "steadychat.zip", "--yes", "--without-journal")
    assert "nothing here knows who was erased" in blind.stdout, blind.stderr
    assert shell(own, SHOW) == ["ada", "bob", "sealed"]
    shutil.rmtree(home)
    if "DATABASE_URL" in own.env:
        own.env["DATABASE_URL"] = new_database(request.getfixturevalue("postgres"))

    follow("Restore on a new machine", tmp_path, own.env, page="backups")

    assert shell(own, SHOW) == ["ada", "sealed"]
