"""Tools whose effects are lines in a file, so that another process can see and hold them."""

import time
from dataclasses import dataclass
from pathlib import Path

from assistant.tools.base import ToolContext, ToolError
from assistant.tools.function import tool
from assistant.tools.results import File, LocatedCitation, Result
from providers.events import Citation
from tests.harness.waiting import eventually


def _write(path, line, hold):
    with Path(path).open("a") as notebook:
        notebook.write(line + "\n")
    while hold and not Path(f"{path}.go").exists():
        time.sleep(0.005)
    return f"Wrote {line}"


def careful(path: str, line: str, hold: bool = False) -> str:
    """Has the defaults, so it needs approval."""
    return _write(path, line, hold)


@tool(needs_approval=False)
def write(path: str, line: str, hold: bool = False) -> str:
    return _write(path, line, hold)


@tool(needs_approval=False, seconds=0.2)
def hasty(path: str, line: str, hold: bool = False) -> str:
    return _write(path, line, hold)


@tool(needs_approval=False, safe_to_repeat=True)
def keyed(path: str, line: str, context: ToolContext, hold: bool = False) -> str:
    return _write(path, str(context.key), hold)


@tool(needs_approval=False, output_characters=20)
async def act(how: str):
    if how == "cite":
        return Result("Found.", sources=(Citation("A page", "https://example.org/"),))
    if how == "report":
        source = LocatedCitation("Manual", page=3, span=(10, 25))
        return Result("Made.", sources=(source,), files=(File("sums.txt", b"1 + 1 = 2"),))
    if how == "long":
        return "x" * 120
    if how == "json":
        return {"sum": [1, "\0"]}
    raise {"refuse": ToolError("Not today."), "crash": KeyError("a-secret"), "exit": SystemExit(1)}[how]


def pay(accounts: list[int]) -> str:
    return f"Paid {accounts}"


@dataclass
class Colour:
    name: str

    def __post_init__(self):
        self.code = {"red": 1}[self.name]


@tool(needs_approval=False)
def paint(colour: Colour):
    return Result(colour.code)


PATHS = [f"{__name__}.{name}" for name in ("careful", "write", "hasty", "keyed", "act", "pay", "paint")]


class Notebook:
    def __init__(self, folder):
        self.path = folder / "notebook.txt"
        self.path.touch()

    def call(self, name, line="once", **options):
        return name, {"path": str(self.path), "line": line, **options}

    @property
    def lines(self):
        return self.path.read_text().split()

    def until_lines(self, count):
        eventually(lambda: len(self.lines) >= count)

    def release(self):
        Path(f"{self.path}.go").touch()
