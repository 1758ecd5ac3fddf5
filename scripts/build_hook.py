"""Puts the pages into the wheel, so that only a checkout needs Node."""

import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Pages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        if not (npm := shutil.which("npm")):
            raise SystemExit(
                "Building Steadychat needs Node.js 20 or later: get it from https://nodejs.org/."
            )
        subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        for folder in ("templates", "static/dist"):
            build_data["force_include"][folder] = f"chatproject/{folder}"
