import os
import shutil
import sys

import psycopg
import pytest

from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client, text_of
from tests.harness.daemons import postgres_programs
from tests.harness.recipes import follow
from tests.harness.site import ROOT, Site

ADD_USERS = """
from accounts.models import Token, User
for name in ("ada", "bob"):
    print(Token.issue(User.objects.create(username=name), "A test"))
"""


class Bearer(Client):
    """A user of an installation whose database is not this process's."""

    def __init__(self, token, server):
        self.server, self.headers = server, {"Authorization": f"Bearer {token}"}


@pytest.fixture(
    params=[
        pytest.param("SQLite", marks=pytest.mark.sqlite),
        pytest.param("PostgreSQL", marks=pytest.mark.postgres),
    ]
)
def database(request):
    if request.param == "SQLite" and not shutil.which("sqlite3"):
        pytest.skip("sqlite3 is not installed")
    return request.param


@pytest.fixture
def own(database, request, provider, tmp_path):
    """An installation with its own home and database, which a restore may replace."""
    (command := tmp_path / "bin" / "steadychat").parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/manage.py" "$@"\n')
    command.chmod(0o700)
    env = {
        "PATH": f"{command.parent}:{os.environ['PATH']}",
        "BACKUP": str(tmp_path / "the backup"),
        "STEADYCHAT_HOME": str(tmp_path / "the home"),
        "STEADYCHAT_MODEL": "openai:scripted",
        "STEADYCHAT_AUTO_TITLE": "false",
        "OPENAI_BASE_URL": provider.url,
    }
    if database == "PostgreSQL":
        env["DATABASE_URL"] = new_database(request.getfixturevalue("postgres"))
        env["PATH"] += f":{postgres_programs()}"
    with Site(tmp_path, env) as site:
        yield site


def new_database(postgres):
    """Owned by a role with no other privileges, as an operator's is."""
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute("CREATE ROLE restorer LOGIN")
        connection.execute("CREATE DATABASE restored OWNER restorer")
    return f"postgres://restorer@127.0.0.1:{postgres.port}/restored"


def test_a_restore_brings_back_what_was_backed_up_except_the_erased(own, database, provider, tmp_path):
    server = own.serve()
    ada, bob = (Bearer(token, server) for token in own.run("shell", "-v0", "-c", ADD_USERS).stdout.split())
    file = upload(ada, b"Ada's notes")
    upload(bob, b"Bob's notes")
    reply = ada.send("Walruses?", attachments=[file["id"]])
    provider.next_call().say("Begun ")
    ada.until_text(reply, "Begun ")

    follow(f"Back up {database}", tmp_path, own.env)

    upload(ada, b"Too late")
    assert own.run("erase_user", "bob", "--yes").returncode == 0
    server.terminate()
    (home := tmp_path / "the home").joinpath("secret_key").write_text("another machine's")

    follow(f"Restore {database}", tmp_path, own.env)

    ada.server = bob.server = own.serve()
    provider.next_call().answer("and finished.")
    assert text_of(ada.ended(reply)) == "Begun and finished."
    assert len(ada.get("/api/search/?q=walruses")["results"]) == 1
    assert ada.request("GET", f"/api/attachments/{file['id']}/").content == b"Ada's notes"
    assert bob.request("GET", "/api/conversations/").status_code == 401
    assert {path.read_bytes() for path in home.glob("files/**/*") if path.is_file()} == {b"Ada's notes"}
