"""What a request may ask of an answer besides its prompt. A provider carries each control, or refuses it."""

from dataclasses import asdict, dataclass
from math import inf
from typing import Any, Literal

from plumbing.errors import Invalid

MOST_STOP_SEQUENCES = 16
LONGEST_STOP_SEQUENCE = 1000  # characters
SAMPLING_RANGES = {
    "temperature": (0, 2),
    "top_p": (0, 1),
    "top_k": (1, inf),
    "seed": (-(2**63), 2**63 - 1),
    "presence_penalty": (-2, 2),
    "frequency_penalty": (-2, 2),
}
EVERY_CONTROL = frozenset({"tool_choice", "response_format", "stop", *SAMPLING_RANGES})


@dataclass(frozen=True, slots=True)
class NamedTool:
    """The one tool that the model must call."""

    name: str


ToolChoice = Literal["auto", "none", "required"] | NamedTool


@dataclass(frozen=True, slots=True)
class JsonFormat:
    schema: dict[str, Any] | None = None  # a JSON Schema, or None for any object
    name: str = "response"  # a label, which OpenAI requires
    strict: bool = False  # OpenAI enforces the schema only then. Anthropic and Ollama always do.


@dataclass(frozen=True, slots=True, kw_only=True)
class Sampling:
    """None leaves a choice to the model's settings, and then to the provider."""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    seed: int | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            lowest, highest = SAMPLING_RANGES[name]
            if not lowest <= value <= highest:
                raise Invalid(f"{name} must be between {lowest} and {highest}.", field=name)

    @property
    def given(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if value is not None}


def check_stop_sequences(sequences: tuple[str, ...]) -> None:
    if len(sequences) > MOST_STOP_SEQUENCES:
        raise Invalid(f"There can be at most {MOST_STOP_SEQUENCES} stop sequences.", field="stop")
    if not all(0 < len(sequence) <= LONGEST_STOP_SEQUENCE for sequence in sequences):
        raise Invalid(f"A stop sequence must have 1 to {LONGEST_STOP_SEQUENCE} characters.", field="stop")
