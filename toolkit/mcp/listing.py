"""What a server offers."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from assistant.tools.base import Arguments

MOST_TOOLS = 100  # of a server, and of a reply: OpenAI takes 128, and the built-in ones need room
NAME_CHARACTERS = 64
KEPT = 55  # of a name that needs a suffix


@dataclass(frozen=True)
class Listed:
    name: str  # as the server has it
    description: str
    parameters: dict[str, Any]
    validate: Callable[[Arguments], None]
    own_names: dict[str, str]  # the server's name for each argument that the model knows by another

    def check(self, arguments: Arguments) -> None:
        """Blocks."""
        self.validate(self.for_server(arguments))

    def for_server(self, arguments: Arguments) -> Arguments:
        return {self.own_names.get(name, name): value for name, value in arguments.items()}


@dataclass(frozen=True)
class Listing:
    tools: list[Listed] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a sentence each


def public_name(server: str, tool: str) -> str:
    """It depends on no other tool, so a call that waits for approval can never come to mean another."""
    plain = f"{server}__{tool}"
    valid = _valid(plain)
    if valid == plain and len(plain) <= NAME_CHARACTERS and plain.index("__") == len(server):
        return plain
    digest = hashlib.sha256(ascii((server, tool)).encode()).hexdigest()[: NAME_CHARACTERS - KEPT - 1]
    return f"{valid[:KEPT]}_{digest}"


def prefix_of(server: str) -> str:
    """What the public names of its tools begin with."""
    return _valid(f"{server}__")[:KEPT]


def _valid(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)
