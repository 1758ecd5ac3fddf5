"""Runs the commands in the manual, as they stand there."""

import re
import subprocess

from tests.harness.site import ROOT


def follow(heading, folder, env, page="deployment"):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    commands = re.search(f"^#+ {heading}\n.*?^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
    done = subprocess.run(["sh", "-ec", commands], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
