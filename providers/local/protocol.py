"""What the server and its child processes say to each other."""

from dataclasses import dataclass
from pathlib import Path

from providers.base import ProviderError
from providers.events import Event
from providers.prompt import Request


@dataclass(frozen=True, slots=True)
class Progress:
    label: str
    fraction: float | None = None


@dataclass(frozen=True, slots=True)
class Installed:
    checkpoint: Path  # the folder with the configuration and the tokenizer
    graph: Path


@dataclass(frozen=True, slots=True)
class Loaded:
    pass


@dataclass(frozen=True, slots=True)
class Start:
    reply: int
    request: Request


@dataclass(frozen=True, slots=True)
class Cancel:
    reply: int


@dataclass(frozen=True, slots=True)
class Output:
    reply: int
    event: Event | ProviderError


Command = Start | Cancel
Report = Progress | Installed | Loaded | Output | ProviderError
