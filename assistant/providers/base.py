"""What the turn loop knows of any provider: a request goes in, typed events come out."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

from streams.errors import StreamError

FinishReason = Literal["stop", "length", "content-filter", "tool-calls", "other"]

# Takes a sentence for the person who waits, and the fraction done where it is known.
ShowProgress = Callable[[str, float | None], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class PromptMessage:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[PromptMessage, ...]
    prefill: str = ""  # the start of the answer, for a provider that `can_prefill`


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


@dataclass(frozen=True, slots=True)
class ReasoningDelta:
    text: str


@dataclass(frozen=True, slots=True)
class TokenCount:
    """The call's totals so far. A later count replaces an earlier one."""

    input: int
    output: int


@dataclass(frozen=True, slots=True)
class Working:
    """Real progress that has nothing to show, such as a piece of a long prompt being read."""


@dataclass(frozen=True, slots=True)
class Omitted:
    """This many of the oldest messages did not fit the model's context."""

    messages: int


@dataclass(frozen=True, slots=True)
class Finish:
    """The provider's own word that it is done. Events that end without it were cut off."""

    reason: FinishReason


Event = TextDelta | ReasoningDelta | TokenCount | Working | Omitted | Finish


class ProviderError(StreamError):
    """Fails the reply. The message is shown and stored, so it must hold no secret."""

    @property
    def is_transient(self) -> bool:
        return self.code in ("provider_unreachable", "provider_overloaded", "rate_limited")


class Unreachable(ProviderError):
    """No connection was made, so the provider has seen nothing of the request."""


class Provider(ABC):
    name: ClassVar[str]  # the part of a model's name before the colon
    can_prefill: ClassVar[bool] = False

    def __init__(self, model: str) -> None:
        self.model = model

    @property
    def label(self) -> str:
        """The model's name as users see it."""
        return self.model

    @property
    def host(self) -> str:
        """Who receives the prompt. Empty if it never leaves this machine."""
        return ""

    async def prepare(self, show_progress: ShowProgress) -> None:  # noqa: B027
        """Does any slow work that must come before `stream`."""

    @abstractmethod
    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        """Answers the request. Closing or cancelling the generator stops the model at once."""
