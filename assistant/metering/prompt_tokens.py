"""Bounds on the tokens of a prompt, which hold whatever the model's tokenizer is."""

import re
from collections.abc import Iterator

from assistant.catalog.available import AvailableModel
from plumbing.text import pieces_of
from providers.prompt import PromptMessage, Request, size_of

MARKER_TOKENS = 16  # around a message, a tool, a call or its result
TOOL_USE_TOKENS = 700  # the instructions that a vendor adds when there are tools
IMAGE_TOKENS = 6000  # we send at most 2,000 pixels square, for which OpenAI and Anthropic count under 5,000
GPT_4O_MINI_IMAGE_TOKENS = 2833 + 8 * 5667  # it counts this much for the image and for each of its tiles
MOST_REMEMBERED = 10_000
UNSPACED_PAIR = re.compile("[\u3041-\u30ff\u3400-\u9fff]{2}")  # Japanese and Chinese

_counted: dict[int, int] = {}  # what providers counted for recent prompts, by the prompt's hash


def fewest_tokens(request: Request) -> int:
    """A word is at least a token, and so is the mark after it. Servers may skip reasoning and schemas."""
    texts = [request.prefill, *(tool.description for tool in request.tools)]
    for message in request.messages:
        texts += [message.text, *(call.result for call in message.tool_calls)]
    return sum(_fewest_in(piece) for text in texts for piece in pieces_of(text))


def _fewest_in(text: str) -> int:
    return len(text.split()) + text.count(", ") + text.count(". ") + len(UNSPACED_PAIR.findall(text))


def fewest_after_earlier(model: AvailableModel, request: Request) -> int:
    """What was counted for the conversation's earlier question, and the least that came since. Or 0.

    Not for a prompt that ended in a tool's result, since the reasoning in that one is dropped later.
    """
    _, *starts = (start for start, _ in _pieces(model, request))
    for last in reversed(range(len(starts) - 1)):
        if request.messages[last].role == "user" and (counted := _counted.get(starts[last])):
            since = request.messages[last + 1 :]
            return counted + len(since) + fewest_tokens(Request(since))
    return 0


def most_tokens(model: AvailableModel, request: Request) -> int:
    """A token is at least a byte. Prose takes a quarter of that, so an earlier count is used where it can be.

    A conversation's next prompt begins with its last, which the provider has counted.
    """
    total = 0
    for start, tokens in _pieces(model, request):
        total = _counted.get(start, total + tokens)
    return total + size_of(request.prefill)


def remember(model: AvailableModel, request: Request, input_tokens: int) -> None:
    """Some servers leave what was cached out of their count, and a count that is too low is no bound."""
    if input_tokens >= fewest_tokens(request):
        *_, (whole, _) = _pieces(model, request)
        _counted[whole] = input_tokens
        if len(_counted) > MOST_REMEMBERED:
            del _counted[next(iter(_counted))]


def _pieces(model: AvailableModel, request: Request) -> Iterator[tuple[int, int]]:
    """For the tools and then each message: a hash of the prompt up to its end, and its own most tokens."""
    head = "".join(f"{tool.name}{tool.description}{tool.parameters}" for tool in request.tools)
    head += str(request.response_format or "")
    start = hash((model.endpoint, model.provider.model, head))
    markers = MARKER_TOKENS * (1 + len(request.tools))
    yield start, size_of(head) + markers + (TOOL_USE_TOKENS if head else 0)
    image = GPT_4O_MINI_IMAGE_TOKENS if "gpt-4o-mini" in model.provider.model else IMAGE_TOKENS
    for message in request.messages:
        text = _text_of(message)
        start = hash((start, message.role, text, message.images))
        markers = MARKER_TOKENS * (1 + 2 * len(message.tool_calls))
        yield start, size_of(text) + markers + image * len(message.images)


def _text_of(message: PromptMessage) -> str:
    """Metadata can hold encrypted reasoning, of which the text is only a summary."""
    thoughts = (f"{each.text}{each.metadata or ''}" for each in message.reasoning)
    calls = (
        f"{each.id}{each.name}{each.input}{each.result}{each.metadata or ''}" for each in message.tool_calls
    )
    return "".join([message.text, *thoughts, *calls])
