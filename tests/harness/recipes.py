"""Runs the commands in docs/deployment.md, as they stand there."""

import re
import subprocess

from tests.harness.site import ROOT


def follow(heading, folder, env):
    page = (ROOT / "docs" / "deployment.md").read_text()
    commands = re.search(f"^#+ {heading}\n.*?^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]
    done = subprocess.run(["sh", "-ec", commands], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
