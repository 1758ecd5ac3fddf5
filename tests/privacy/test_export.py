import io
import json
import re
import threading
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from conversations.actions import delete_conversation
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from privacy.export import pages
from privacy.export.archive import write_export
from privacy.models import AuditEntry
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client
from tests.harness.ports import free_port
from tests.privacy.everything import conversation_of, exchange, export_of, unpacked

pytestmark = pytest.mark.django_db(transaction=True)


def read(archive, name):
    return json.loads(archive.read(name))


def providers_of(user):
    providers = read(export_of(user), "manifest.json")["statement"]["recipients"]["model_providers"]
    return [(each["provider"], each["model"], each["host"]) for each in providers]


def test_the_manifest_names_its_format_and_counts_every_file(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because.")
    archive = export_of(ada)

    manifest = read(archive, "manifest.json")

    assert (manifest["format"], manifest["version"], manifest["user"]) == (
        "steadychat-user-export",
        1,
        str(ada.pk),
    )
    assert all(len(read(archive, file["path"])) == file["rows"] for file in manifest["files"])


def test_a_reply_in_flight_is_there_as_frames_and_as_parts(ada):
    exchange(ada, conversation_of(ada), "Why?", "So far", live=True)
    archive = export_of(ada)

    (reply,) = [each for each in read(archive, "data/messages.json") if each["role"] == "assistant"]

    assert (reply["session__status"], reply["parts"][0]["text"]) == ("streaming", "So far")
    assert read(archive, "data/frames.json")[0]["data"][1] == {
        "type": "text-delta",
        "id": "t",
        "delta": "So far",
    }


def test_the_pages_link_up_offline_and_keep_text_as_text(ada):
    attack = "<script>alert(1)</script><!-- body -->"
    ada.first_name = attack
    ada.save()
    for _ in range(2):
        exchange(ada, conversation_of(ada, title=attack), attack, attack)
    archive = export_of(ada)

    html = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".html")}

    assert sorted(html) == ["conversations/1.html", "conversations/2.html", "index.html"]
    assert sum(page.count("<article") for page in html.values()) == 4
    assert all("<script" not in page and "&lt;script" in page for page in html.values())
    for target, anchor in re.findall(r'href="([^"#]*)#?([^"]*)"', html["index.html"]):
        assert not anchor or f'id="{anchor}"' in html[target or "index.html"]
        assert not target or target in archive.namelist()


def test_the_statement_comes_from_the_operators_settings(ada, settings):
    settings.PRIVACY_STATEMENT = {name: f"Our {name}." for name in settings.PRIVACY_STATEMENT}
    settings.RETENTION_DAYS = 30

    index = export_of(ada).read("index.html").decode()

    assert all(text in index for text in [*settings.PRIVACY_STATEMENT.values(), "30 days after"])
    assert re.findall(r"15\(1\)\((.)\)", index) == list("abcdefgh")


def test_a_provider_is_named_only_to_those_whose_words_it_got_even_after_they_are_deleted(
    ada, bob, eve, settings
):
    conversation = conversation_of(ada, bob, eve)
    settings.PROVIDER_ACCESS = {"openai": {"base_url": "http://first.example/v1"}}
    exchange(ada, conversation, "Mine", "Yours")
    settings.PROVIDER_ACCESS = {"openai": {"base_url": "http://second.example/v1"}}
    exchange(bob, conversation, "And mine", "And yours")
    first, second = ((host, "scripted", host) for host in ("first.example", "second.example"))
    assert [providers_of(bob), providers_of(eve)] == [[second], []]

    delete_conversation(ada, conversation)
    erase_user(bob.pk, COMMAND)

    assert providers_of(ada) == [first, second]


def test_a_provider_that_could_not_be_reached_is_not_named(engine, ada, settings):
    settings.PROVIDER_ACCESS = {"openai": {"base_url": f"http://127.0.0.1:{free_port()}/v1"}}
    client = Client(ada)

    assert client.ended(client.send())["status"] == "failed"
    assert providers_of(ada) == []


def test_it_is_of_one_moment_and_holds_no_writer_up(ada):
    exchange(ada, conversation := conversation_of(ada), "Before", "Before")

    def write_elsewhere():
        exchange(ada, conversation, "Meanwhile", "Meanwhile")
        connection.close()

    def on_progress(done, total):
        if done == 1:
            (thread := threading.Thread(target=write_elsewhere)).start()
            thread.join()

    write_export(ada.pk, output := io.BytesIO(), on_progress)

    assert ada.messages.count() == 4
    assert "Meanwhile" not in unpacked(zipfile.ZipFile(output))


def test_the_command_finds_a_user_in_any_case_and_writes_a_private_file(make_user, tmp_path):
    user = make_user("Émile", email="Émile@Example.org")

    for name in ("éMILE", "émile@example.ORG", str(user.pk)):
        call_command("export_user", name, "--output", path := tmp_path / "export.zip")

    assert read(zipfile.ZipFile(path), "data/account.json")[0]["username"] == "Émile"
    assert path.stat().st_mode & 0o777 == 0o600
    assert AuditEntry.objects.filter(subject=user, action="export", channel="command").count() == 3


@pytest.mark.parametrize(
    ("name", "output", "complaint"),
    [
        ("nobody", "export.zip", "No user has"),
        ("twins@example.org", "export.zip", "could be any of castor"),
        ("castor", "missing/export.zip", "Cannot write .*: No such file"),
        ("castor", ".", "it is not a file"),
    ],
)
def test_bad_input_gets_a_sentence_and_leaves_no_file(make_user, tmp_path, name, output, complaint):
    for twin in ("castor", "pollux"):
        make_user(twin, email="twins@example.org")

    with pytest.raises(CommandError, match=complaint):
        call_command("export_user", name, "--output", tmp_path / output)

    assert (list(tmp_path.iterdir()), AuditEntry.objects.count()) == ([], 0)


def test_an_export_that_breaks_off_leaves_the_earlier_file_as_it_was(ada, tmp_path, monkeypatch):
    (path := tmp_path / "export.zip").write_text("earlier")
    monkeypatch.setattr(pages, "write", lambda *_: Path("/dev/full").write_text("x"))

    with pytest.raises(CommandError, match="No space left"):
        call_command("export_user", "ada", "--output", path)

    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("export.zip", "earlier")]


def test_uploaded_files_are_there_under_safe_names_and_the_pages_link_to_them(ada):
    api = Client(ada)
    names = ["CON", '<b>:*?"|..', "Bericht März.txt", "Bericht März.txt", "文" * 255]
    files = [upload(api, f"File {number}".encode(), name) for number, name in enumerate(names)]
    for _ in range(2):
        send(ada, conversation_of(ada), *files[:4])
    default_storage.delete(f"attachments/{upload(api, name='lost')['id']}")
    archive = export_of(ada)

    index = archive.read("index.html").decode()
    page = "".join(archive.read(f"conversations/{number}.html").decode() for number in (1, 2))

    paths = re.findall(r'href="(files/[^"]*)"', index)
    assert [archive.read(path).decode() for path in paths] == [f"File {number}" for number in range(5)]
    assert paths == [name for name in archive.namelist() if name.startswith("files/")]
    assert all(re.fullmatch(r"files/[\w.-]+\w", path) and len(path.encode()) < 150 for path in paths)
    assert re.findall(r'href="../(files/[^"]*)"', page) == paths[:4] * 2
    assert set(paths) < {row["file"] for row in read(archive, "data/attachments.json")}
    assert "<b>:" not in index + page
    assert "<bdi>lost</bdi> (no longer stored)" in index
