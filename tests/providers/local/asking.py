"""Requests to the model, and what came back."""

from providers.events import TextDelta
from providers.prompt import PromptMessage, Request

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France? Answer in one sentence."
STORY = "Write a long story about a lighthouse keeper."


def asking(question, prefill=""):
    return Request((PromptMessage("user", question),), prefill)


def text_of(events):
    return "".join(event.text for event in events if isinstance(event, TextDelta))
