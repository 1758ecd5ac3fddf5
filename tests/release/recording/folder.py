"""Writes the installation, its exports and what it answers into a release's folder."""

import io
import json
import logging
import os
import shutil
import sys
import zipfile
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test.utils import setup_test_environment

from chatproject.schema import document
from chatproject.settings import OWN_APPS
from plumbing.privacy_registry import registry
from tests.harness.client import Client
from tests.harness.site import ROOT, Site
from tests.release.interface import whole
from tests.release.recording import rows, story
from tests.release.visitor import Visitor
from tests.streams.engine import Engine


def record(folder, provider, environment):
    logging.disable(logging.INFO)
    setup_test_environment()
    call_command("migrate", verbosity=0)
    (folder / "home").mkdir(parents=True)
    ada, bob = rows.add_people(provider)
    with Engine() as engine:
        _write(folder / "interface.json", whole.describe(Client(bob), engine, provider))
        paths, told = story.tell(Client(ada), Client(bob), provider)
    secrets = rows.add_the_rest(ada, provider)
    with Site(folder.parent, dict(os.environ)) as site:
        answers = Visitor(secrets["token"], site.serve("--no-worker")).answers(paths)
    _write(folder / "values.json", {"environment": environment, "answers": answers, **secrets, **told})
    _write(folder / "openapi.json", document.build())
    _write(
        folder / "migrations.json", sorted(n for n in MigrationLoader(None).graph.nodes if n[0] in OWN_APPS)
    )
    _store_data(folder, ada)
    _refuse_own_paths(folder)


def _write(path, value):
    path.write_text(json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8")


def _store_data(folder, user):
    if empty := [model._meta.label for model in registry if not model._base_manager.exists()]:
        sys.exit(f"Add a row of each of these in tests/release/recording/rows.py: {', '.join(empty)}.")
    call_command("export_user", user.username, output=folder / "export.zip", stdout=io.StringIO())
    call_command("export_instance", output=folder / "instance.zip", stdout=io.StringIO())
    beside_database = shutil.ignore_patterns("steadychat.sqlite3*", "*.lock")
    shutil.copytree(settings.HOME, folder / "home", ignore=beside_database, dirs_exist_ok=True)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(folder / "home" / "steadychat.sqlite3")])


def _refuse_own_paths(folder):
    places = [os.fsencode(place) for place in (ROOT, folder.parent, Path(sys.executable).parent)]
    for path in filter(Path.is_file, folder.rglob("*")):
        if any(place in content for content in _contents(path) for place in places):
            sys.exit(f"{path.relative_to(folder)} would hold a path of this machine.")


def _contents(path):
    if not zipfile.is_zipfile(path):
        return [path.read_bytes()]
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name) for name in archive.namelist()]
