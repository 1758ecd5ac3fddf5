"""Picks which of OpenAI's two protocols a model with the `openai` protocol is asked in.

OpenAI's newer models refuse tools on Chat Completions while they reason. So OpenAI itself is asked
in Responses. Any other server is asked in Chat Completions, and in Responses only if it passes that
refusal on, as Azure and gateways do: neither their address nor their name for a model tells beforehand.
A request with a control that Responses lacks, such as stop sequences, also starts in Chat Completions.
"""

import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from urllib.parse import urlsplit

from providers.base import CallRefused, Options
from providers.events import Event
from providers.failures import Rejected
from providers.openai_responses import OpenAIResponses
from providers.prompt import Request

AskInChat = Callable[[Request, Options], AsyncGenerator[Event, None]]

OPENAI_HOST = re.compile(r"([a-z]+\.)?api\.openai\.com")  # a region has a host of its own, such as eu.
CHAT_ONLY_MODEL = re.compile(
    r"[^:]*(-search-|-audio)|o1-(mini|preview)"
)  # a fine-tune's own name follows a colon
NO_SUCH_ROUTE = ("unknown_model", "provider_error")  # a 404, or a status such as 405 or 501


def starts_in_responses(model: str, base_url: str) -> bool:
    is_openai = OPENAI_HOST.fullmatch(urlsplit(base_url).hostname or "")
    return bool(is_openai) and not CHAT_ONLY_MODEL.match(model)


def stream_routed(
    request: Request, model: str, options: Options, ask_in_chat: AskInChat
) -> AsyncGenerator[Event, None]:
    fits_responses = OpenAIResponses.carried_controls.issuperset(request.controls)
    if fits_responses and starts_in_responses(model, options.base_url):
        return OpenAIResponses(model, options).stream(request)
    if not request.tools:
        return ask_in_chat(request, options)
    return _chat_then_responses(request, model, options, ask_in_chat)


async def _chat_then_responses(
    request: Request, model: str, options: Options, ask_in_chat: AskInChat
) -> AsyncGenerator[Event, None]:
    """A refusal comes before any event and costs nothing, so the next way starts afresh."""
    try:
        async with aclosing(ask_in_chat(request, options)) as events:
            async for event in events:
                yield event
        return
    except Rejected as error:
        if "reasoning_effort" not in error.parameters:  # it is blamed even when none was sent
            raise
        rejection = error

    try:
        async with aclosing(OpenAIResponses(model, options).stream(request)) as events:
            async for event in events:
                yield event
        return
    except CallRefused as error:
        if error.code not in NO_SUCH_ROUTE:
            raise

    if options.reasoning_effort:  # an administrator chose it, so it is not turned off unseen
        raise rejection
    async with aclosing(ask_in_chat(request, replace(options, reasoning_effort="none"))) as events:
        async for event in events:
            yield event
