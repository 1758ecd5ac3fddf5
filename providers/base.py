"""What the turn loop knows of any provider: a request goes in, and typed events come out."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Set
from dataclasses import dataclass, field
from typing import Any, ClassVar
from urllib.parse import urlsplit

from plumbing.errors import DomainError
from providers.events import Event
from providers.prompt import Request

Json = dict[str, Any]
# Takes a sentence for the person who waits, and the fraction done where it is known.
ShowProgress = Callable[[str, float | None], Awaitable[None]]


class ProviderError(DomainError):
    """Fails the call. The message is shown and stored, so it must hold no secret."""

    context_tokens: int | None = None  # with `context_too_long`: the context's size, if the server told it

    @property
    def is_transient(self) -> bool:
        return self.code in (
            "provider_unreachable",
            "provider_overloaded",
            "provider_trouble",
            "rate_limited",
            "bad_tool_call",
        )


class Unreachable(ProviderError):
    """No connection was made, so the provider has seen nothing of the request."""


class CallRefused(ProviderError):
    """The provider saw the request and did not take it on, so it cost nothing."""


class Unsupported(CallRefused):
    """The request has a control that cannot be carried. Leaving it out would change the answer unseen."""

    def __init__(self, control: str, when: str = "") -> None:
        message = f"This model does not support {control}{f' {when}' if when else ''}."
        super().__init__("bad_request", message)
        self.field = control


def require_carried(request: Request, carried: Set[str]) -> None:
    for control in request.controls:
        if control not in carried:
            raise Unsupported(control)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How an operator has set a model up. None leaves a choice to the provider."""

    base_url: str = ""
    api_key: str = field(default="", repr=False)
    temperature: float | None = None
    reasoning_effort: str | None = None  # "none", "minimal", "low", "medium" or "high"
    max_output_tokens: int | None = None
    prefill: bool = False  # it continues an assistant message that ends the prompt
    starts_in_reasoning: bool = False  # its template opens the think tag, so only the closing one comes


class Provider(ABC):
    name: ClassVar[str]  # its key in the PROVIDERS setting
    prompt_tokens: ClassVar[int | None] = None  # the most that it reads, if it fits a history in by itself
    carried_controls: ClassVar[frozenset[str]] = frozenset()  # a request with any other is refused

    def __init__(self, model: str, options: Options | None = None) -> None:
        self.model = model
        self.options = options or Options()

    @property
    def label(self) -> str:
        """The model's name as users see it."""
        return self.model

    @property
    def host(self) -> str:
        """Who receives the prompt. Empty if it never leaves this machine."""
        return urlsplit(self.options.base_url).hostname or ""

    @property
    def calls_tools(self) -> bool:
        return bool(self.host)

    @property
    def sees_images(self) -> bool:
        return bool(self.host)

    @property
    def can_prefill(self) -> bool:
        return False

    async def prepare(self, show_progress: ShowProgress) -> None:  # noqa: B027
        """Does any slow work that must come before `stream`."""

    async def context_tokens(self) -> int | None:
        """The context's size, from a server that would cut a longer prompt instead of refusing it."""
        return None

    async def list_models(self) -> list[str]:
        """The names that the provider offers. Asking is also the test of its address and key."""
        return []

    @abstractmethod
    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        """Closing or cancelling it stops the model at once. If it ends with no `Finish`, it was cut off."""
