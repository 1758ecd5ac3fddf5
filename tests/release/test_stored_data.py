"""Data that any release stored opens, whole, in this one."""

import contextlib
import json
import shutil
import sqlite3
import zipfile
from uuid import UUID

import pytest
import requests
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import Installation
from assistant.models import Endpoint
from conversations.models import Conversation
from tests.harness.client import Client, text_of
from tests.harness.forks import ForkingSite
from tests.harness.waiting import PATIENCE
from tests.release.comparison import losses
from tests.release.releases import every_release, recorded
from tests.release.visitor import Visitor, can_sign_in, exported_data

pytestmark = every_release

LAYOUT = """
    SELECT o.type, o.name, c.name, c.type, c."notnull"
    FROM sqlite_master o LEFT JOIN pragma_table_info(o.name) c
"""


@pytest.fixture
def values(release):
    return recorded(release, "values")


@pytest.fixture
def old_site(release, values, provider, tmp_path):
    """A copy of the release's installation, whose stored provider is now this test's."""
    home = shutil.copytree(release / "home", tmp_path / "home")
    query(home, f"UPDATE assistant_endpoint SET base_url = '{provider.url}'")
    own = {"STEADYCHAT_HOME": str(home), "OPENAI_BASE_URL": provider.url}
    with ForkingSite(tmp_path, values["environment"] | own) as site:
        site.run("migrate").check_returncode()
        follow_upgrade_steps(site)
        yield site


def follow_upgrade_steps(site):
    """Users who have a budget are offered the model in STEADYCHAT_MODEL only once it is priced or free."""
    mark_free = "from assistant import catalog; model = catalog.configured(); model.free = True; model.save()"
    site.run("shell", "-c", mark_free).check_returncode()


def query(home, statement):
    with contextlib.closing(sqlite3.connect(home / "steadychat.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def assert_serves_as_recorded(server, values):
    """The server has no worker, which would prune and expire things as the years go by."""
    answers = Visitor(values["token"], server).answers(values["answers"])
    assert list(losses(values["answers"], answers)) == []
    assert values["link"]["shows"] in requests.get(server.url + values["link"]["path"], timeout=PATIENCE).text
    assert can_sign_in(server, **values["sign_in"])


def corrected(row):
    """0.1.0 recorded a call's protocol as its provider. A migration gives it its name or its host."""
    if not isinstance(row, dict) or row.get("provider") != "openai":
        return row
    return row | {"provider": "house" if row["model"] == "big" else row["host"]}


def branches(messages):
    texts = {message["id"]: text_of(message) for message in messages}
    return sorted((each["role"], text_of(each), texts.get(each["parent"], "")) for each in messages)


@pytest.mark.sqlite
def test_its_database_migrates_and_has_lost_nothing(old_site, release, values, tmp_path, db):
    server = old_site.serve("--no-worker")
    old_site.run("export_user", values["sign_in"]["username"], "--output", "export.zip").check_returncode()

    assert_serves_as_recorded(server, values)
    now = exported_data(tmp_path / "export.zip")
    for name, rows in exported_data(release / "export.zip").items():
        assert [
            row for row in map(corrected, rows) if all(any(losses(row, each)) for each in now[name])
        ] == [], name
    with connection.cursor() as new:  # they differ if a released migration was edited
        assert set(query(tmp_path / "home", LAYOUT)) == set(new.execute(LAYOUT).fetchall())


@pytest.mark.sqlite
def test_its_audit_trail_and_its_erasures_go_into_the_journal(old_site, tmp_path):
    said = [line for line in old_site.run("doctor").stdout.splitlines() if " Journal " in line]

    assert [line.split()[0] for line in said] == ["ok", "ok"], said
    assert f"checked: {len(query(tmp_path / 'home', 'SELECT 1 FROM privacy_auditentry'))}." in said[1]
    decisions = [
        decision
        for file in tmp_path.glob("home/journal/*")
        for decision in json.loads(file.read_text())["body"]["decisions"]
    ]
    erased = {each["facts"]["user"] for each in decisions if each["kind"] == "user_erased"}
    assert (
        erased
        == {str(UUID(user)) for (user,) in query(tmp_path / "home", "SELECT user_id FROM privacy_erasure")}
        != set()
    )


@pytest.mark.sqlite
def test_its_conversations_stay_with_the_models_that_they_last_used(old_site, tmp_path):
    kept = query(
        tmp_path / "home",
        """SELECT DISTINCT model_reference, reply.model FROM conversations_member member
        JOIN conversations_message reply ON reply.id = member.current_id AND length(reply.model) > 0""",
    )
    assert len(kept) == 2
    assert all(usual == latest for usual, latest in kept)


def test_its_unfinished_replies_go_on_with_its_sealed_key(old_site, values, provider):
    ada, streaming, waiting = (
        Visitor(values["token"], old_site.serve()),
        values["streaming"],
        values["waiting"],
    )

    (call := provider.next_call()).answer(" it ended.")
    assert call.headers["Authorization"] == f"Bearer {values['provider_key']}"
    assert text_of(ada.ended(streaming)) == f"{text_of(streaming)} it ended."

    ada.approve(waiting, *ada.waiting(waiting))
    (call := provider.next_call()).answer("Done.")
    assert call.results == ["Refunded 7."]
    assert ada.ended(waiting)["status"] == "complete"


def test_its_instance_archive_restores(site, release, values, settings, tmp_path):
    Installation.objects.all().delete()  # which knows the tests' own secret key
    settings.SECRET_KEY = (release / "home" / "secret_key").read_text().strip()
    own = {"STEADYCHAT_HOME": str(tmp_path / "home"), "STEADYCHAT_SECRET_KEY": settings.SECRET_KEY}
    site.env |= values["environment"] | own

    done = site.run("import_instance", release / "instance.zip")
    assert done.returncode == 0, done.stderr
    follow_upgrade_steps(site)

    assert_serves_as_recorded(server := site.serve("--no-worker"), values)
    assert Endpoint.objects.get().api_key == values["provider_key"]
    cut_short = Visitor(values["token"], server).message(values["streaming"])
    assert (cut_short["error"]["code"], text_of(cut_short)) == ("moved", text_of(values["streaming"]))


def test_its_export_imports_with_every_branch(release, values, eve):
    call_command("import_chats", "eve", release / "export.zip")

    imported = Conversation.objects.get(title=values["conversation"]["title"])
    then = values["answers"][values["conversation"]["messages"]]["results"]
    assert branches(Client(eve).messages(imported.pk)) == branches(then)


@pytest.mark.parametrize(
    ("name", "command"), [("export.zip", ["import_chats", "eve"]), ("instance.zip", ["import_instance"])]
)
def test_a_newer_version_of_its_format_is_refused(release, name, command, eve, tmp_path):
    with zipfile.ZipFile(release / name) as old, zipfile.ZipFile(tmp_path / name, "w") as newer:
        entries = {entry: old.read(entry) for entry in old.namelist()}
        manifest = json.loads(entries["manifest.json"])
        entries["manifest.json"] = json.dumps(manifest | {"version": manifest["version"] + 1000})
        for entry, content in entries.items():
            newer.writestr(entry, content)

    with pytest.raises(CommandError, match=r"newer .* upgrade"):
        call_command(*command, tmp_path / name)
    assert not Conversation.objects.exists()
