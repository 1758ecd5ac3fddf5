"""Puts the pages into the wheel, so that only a checkout needs Node."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Pages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        # In a copy, since `npm ci` would replace a checkout's own node_modules.
        self._scratch = tempfile.TemporaryDirectory(prefix="steadychat-build-")
        copy = Path(self._scratch.name, "source")
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns(".*", "node_modules", "dist", "venv"))
        _npm(copy, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
        _npm(copy, "run", "build")
        for folder in ("templates", "static/dist"):
            build_data["force_include"][str(copy / folder)] = f"chatproject/{folder}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()


def _npm(folder: Path, *arguments: str) -> None:
    if not (npm := shutil.which("npm")):
        raise SystemExit("Building Steadychat needs Node.js 20.19, 22.12 or later: see https://nodejs.org/.")
    subprocess.run([npm, *arguments], cwd=folder, check=True)
