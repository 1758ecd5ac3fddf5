"""Makes this release's folder, from a throwaway installation with the product's own settings."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

from tests.harness.provider import Provider
from tests.harness.site import bare_environment
from tests.release.releases import FOLDER, VERSION

SECRET_KEY = "this-key-is-public-and-only-for-tests"
SETTINGS = {
    "STEADYCHAT_MODEL": "openai:scripted",
    "STEADYCHAT_AUTO_TITLE": "false",
    "STEADYCHAT_TOOLS": "calculator,tests.release.shop.tools.refund",
    "STEADYCHAT_APPROVAL_HOURS": str(100 * 365 * 24),  # so that a request still waits when it is opened
}


def main():
    parser = argparse.ArgumentParser(prog="scripts/release-record", description=__doc__)
    parser.add_argument("--overwrite", action="store_true", help="for a version that is not released yet")
    overwrite, target = parser.parse_args().overwrite, FOLDER / VERSION
    if target.exists() and not overwrite:
        sys.exit(f"{VERSION} is recorded already: raise the version in pyproject.toml, or pass --overwrite.")
    with tempfile.TemporaryDirectory() as scratch, Provider() as provider:
        install(Path(scratch), provider)
        from tests.release.recording.folder import record  # it needs the apps loaded

        record(draft := Path(scratch, "release"), provider, SETTINGS)
        shutil.rmtree(target, ignore_errors=True)
        shutil.move(draft, target)
    print(f"Recorded tests/release/{VERSION}.")


def install(scratch, provider):
    os.chdir(scratch)  # away from any .env file
    (home := scratch / "home").mkdir()
    (home / "secret_key").write_text(f"{SECRET_KEY}\n")
    own = {"STEADYCHAT_HOME": str(home), "OPENAI_BASE_URL": provider.url}
    environment = bare_environment() | SETTINGS | own | {"DJANGO_SETTINGS_MODULE": "chatproject.settings"}
    os.environ.clear()
    os.environ |= environment
    django.setup()


main()
