"""scripts/test-wheel runs this. It needs Node, and the package registries."""

import os
import re
import zipfile

import pytest
import requests

from tests.conversations.attachments.uploading import upload
from tests.harness import wheel
from tests.harness.client import Client, text_of
from tests.harness.recipes import follow

NEXT_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    operations = [migrations.RunSQL("CREATE TABLE next_release (id integer)")]
"""


def release_the_next_version(source):
    project = source / "pyproject.toml"
    project.write_text(re.sub('(?m)^version = ".*"', 'version = "999"', project.read_text()))
    (migrations := source / "chatproject" / "migrations").mkdir(exist_ok=True)
    (migrations / "__init__.py").touch()
    (migrations / "9999_next.py").write_text(NEXT_MIGRATION)
    wheel.run("git", "init", cwd=source)
    wheel.run("git", "add", ".", cwd=source)
    wheel.run(
        "git", "-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "-mNext", cwd=source
    )
    return f"git+{source.as_uri()}"


def check_pages(server, cookies):
    for path in ("/", "/settings/", "/admin/"):
        page = requests.get(server.url + path, cookies=cookies, allow_redirects=False)
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
        assert (page.status_code, bool(assets)) == (200, True), path
        assert [asset for asset in assets if not requests.get(server.url + asset).ok] == []


def packed_and_written(folder):
    packed = set(zipfile.ZipFile(*folder.glob("dist/*.whl")).namelist())
    packages = [path.parent for path in folder.glob("source/*/__init__.py")]
    files = [
        path for each in packages if each.name not in ("tests", "benchmarks") for path in each.rglob("*")
    ]
    return packed, {str(path.relative_to(folder / "source")) for path in files if path.is_file()}


@pytest.mark.timeout(1200)
def test_the_wheel_chats_and_an_upgrade_from_git_finishes_its_reply(site, provider, root, client, tmp_path):
    venv = wheel.install(tmp_path)
    packed, written = packed_and_written(tmp_path)
    assert written <= packed
    site.program = [venv / "bin/steadychat"]
    site.env.pop("PYTHONPATH", None)
    client.force_login(root)
    cookies = {"sessionid": client.session.session_key}

    api = Client(root, old := site.serve())
    check_pages(old, cookies)
    file = upload(api, b"Read by a child process.")
    reply = api.send(attachments=[file["id"]])
    (call := provider.next_call()).say("Begun ")
    assert "Read by a child process." in str(call.messages)
    api.until_text(reply, "Begun ")

    assert old.terminate() == 0
    release = release_the_next_version(tmp_path / "source")
    follow("Upgrade", tmp_path, site.env | {"RELEASE": release, "PATH": f"{venv}/bin:{os.environ['PATH']}"})
    assert site.run("--version").stdout == "999\n"
    assert "[X] 9999_next" in site.run("showmigrations").stdout

    api.server = site.serve()
    provider.next_call().answer("and finished.")
    assert text_of(api.ended(reply)) == "Begun and finished."
    check_pages(api.server, cookies)
