"""The figures so far, in a JSON file: by part, then by database, then by contender."""

import json
from pathlib import Path
from typing import Any

from benchmarks.load.contenders import CONTENDERS

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL and Redis"}


class Results:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._parts = json.loads(file.read_text()) if file.exists() else {}

    def get(self, part: str, database: str, contender: str) -> Any:
        """None if it has not been measured."""
        return self._parts.get(part, {}).get(place(database, contender), {}).get(contender)

    def put(self, part: str, database: str, contender: str, figures: Any) -> None:
        self._parts.setdefault(part, {}).setdefault(place(database, contender), {})[contender] = figures
        self._file.write_text(json.dumps(self._parts, indent=1) + "\n")


def place(database: str, contender: str) -> str:
    """One that uses no database has the same figures beside each."""
    return database if CONTENDERS[contender].uses_services else "any"
