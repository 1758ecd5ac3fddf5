"""What goes into a provider, in no vendor's terms."""

from dataclasses import dataclass, field
from typing import Any, Literal

from plumbing.errors import Invalid
from providers.controls import JsonFormat, NamedTool, Sampling, ToolChoice, check_stop_sequences

# What a vendor wants back with a part, such as a signature, under that vendor's own key.
Metadata = dict[str, dict[str, Any]]

IMAGE_SIZE = 6400  # an image takes about as many tokens as this much text


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Image:
    media_type: str
    data: bytes


@dataclass(frozen=True, slots=True)
class TextPart:
    text: str
    metadata: Metadata = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str
    metadata: Metadata = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call never goes to a provider without its result, so the two are one value."""

    id: str
    name: str
    input: dict[str, Any]
    result: str
    failed: bool = False
    metadata: Metadata = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PromptMessage:
    """An assistant's is one step: its reasoning, then its text, then its calls. Text may be empty."""

    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Image, ...] = ()
    reasoning: tuple[Reasoning, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    text_parts: tuple[TextPart, ...] = ()  # `text` as it was written, if any part of it has metadata

    @property
    def size(self) -> int:
        calls = (f"{call.input}{call.result}" for call in self.tool_calls)
        texts = (self.text, *calls, *(thought.text for thought in self.reasoning))
        return sum(map(size_of, texts)) + len(self.images) * IMAGE_SIZE


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema
    is_foreign: bool = False  # a tool server wrote the schema, so a provider may well refuse it

    @property
    def size(self) -> int:
        return size_of(f"{self.name}{self.description}{self.parameters}")


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[PromptMessage, ...]
    prefill: str = ""  # the start of the answer, for a provider that `can_prefill`
    tools: tuple[Tool, ...] = ()
    tool_choice: ToolChoice | None = None
    response_format: JsonFormat | None = None
    stop: tuple[str, ...] = ()  # the answer ends before the first of these
    sampling: Sampling = field(default_factory=Sampling)

    def __post_init__(self) -> None:
        check_stop_sequences(self.stop)
        choice, names = self.tool_choice, {tool.name for tool in self.tools}
        if (choice == "required" and not names) or (
            isinstance(choice, NamedTool) and choice.name not in names
        ):
            raise Invalid("tool_choice asks for a tool that the request does not have.", field="tool_choice")

    @property
    def controls(self) -> list[str]:
        """The names of those that are set. With no tools to choose from, a tool choice says nothing."""
        values = {
            "tool_choice": self.tools and self.tool_choice,
            "response_format": self.response_format,
            "stop": self.stop,
        }
        return [*(name for name, value in values.items() if value), *self.sampling.given]

    @property
    def size(self) -> int:
        tools = sum(tool.size for tool in self.tools)
        schema = size_of(str(self.response_format.schema)) if self.response_format else 0
        return size_of(self.prefill) + sum(message.size for message in self.messages) + tools + schema
