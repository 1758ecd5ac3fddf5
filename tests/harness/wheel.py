"""The product as it is installed: built from a copy of this checkout, into an environment of its own."""

import shutil
import subprocess
import sys

from tests.harness.site import ROOT


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_source(source):
    """With what is not committed yet, and without what git ignores."""
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)


def install(folder):
    """Makes `source`, `dist` and `venv` in the folder, and returns the last."""
    copy_source(folder / "source")
    run(sys.executable, "-m", "venv", venv := folder / "venv")
    run(venv / "bin/pip", "wheel", "--no-deps", "--wheel-dir", folder / "dist", folder / "source")
    run(venv / "bin/pip", "install", *folder.glob("dist/*.whl"))
    return venv
