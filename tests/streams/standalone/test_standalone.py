"""`streams` in a Django project that has nothing else of ours."""

import shutil
import sys
from pathlib import Path

import requests

from tests.harness.client import read_frames
from tests.harness.packages import PACKAGES
from tests.harness.ports import free_port
from tests.harness.site import ROOT, Site
from tests.harness.waiting import PATIENCE, eventually

NEEDED = ("steadychat", "streams", "plumbing")


def test_a_long_job_is_streamed_and_survives_a_crash_in_a_project_with_no_chat(tmp_path):
    shutil.copytree(Path(__file__).with_name("reports"), tmp_path / "reports")
    for package in NEEDED:
        shutil.copytree(ROOT / package, tmp_path / package)
    for name in set(PACKAGES) - set(NEEDED):
        (tmp_path / f"{name}.py").write_text("raise ImportError('not in this project')")

    def serve():
        eventually((server := site.start("uvicorn", "reports.asgi:application", port=port)).is_ready)
        return server

    def get(path, **options):
        return requests.get(f"http://127.0.0.1:{port}/{path}/", timeout=PATIENCE, **options)

    with Site(tmp_path, {"DJANGO_SETTINGS_MODULE": "reports.settings"}) as site:
        site.program, port = [sys.executable, "-m"], free_port()
        for command in (["makemigrations", "reports"], ["migrate"]):
            assert (done := site.run("django", *command)).returncode == 0, done.stderr
        server, report = serve(), get("ada").text
        (tmp_path / "0.csv").touch()
        assert any(b'"number":0' in line for line in get(f"ada/{report}/stream", stream=True).iter_lines(1))

        server.kill()
        serve()
        (tmp_path / "1.csv").touch()
        (tmp_path / "2.csv").touch()

        *files, last = read_frames(get(f"ada/{report}/stream"))
        assert ([frame["data"]["number"] for frame in files], last) == ([0, 1, 2], {"type": "finish"})
        assert get(f"ada/{report}").json()["parts"] == files
        assert get(f"eve/{report}/stream").status_code == 404
