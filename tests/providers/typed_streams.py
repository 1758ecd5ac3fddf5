"""What the tests of the two protocols with typed events share: bytes in, and an answer out."""

import asyncio
import itertools
import json
import types
import typing
from collections.abc import Iterable
from dataclasses import dataclass, field

import httpx2
import typing_extensions

from providers import events
from providers.base import ProviderError
from providers.sse import Payloads

UNSEEN = "words nobody may see"
WORDS = ["the", " ", "é", "😀", "\n", "\u2028", '"', "\\", "data:", "日本", "context length"]


@dataclass
class Answer:
    text: str = ""
    thoughts: list = field(default_factory=list)  # of (text, metadata)
    citations: list = field(default_factory=list)
    calls: list = field(default_factory=list)  # of (name, arguments)
    tokens: tuple | None = None
    finish: str | None = None


def words(dice):
    return "".join(dice.choices(WORDS, k=dice.randint(1, 8)))


def cut(whole, dice, most=4):
    places = sorted(dice.choices(range(len(whole) + 1), k=dice.randint(0, most)))
    return [whole[start:end] for start, end in itertools.pairwise([0, *places, len(whole)])]


def wire(payloads, *, escaped=True):
    lines = (
        f"event: {each.get('type')}\ndata: {json.dumps(each, ensure_ascii=escaped)}\n\n" for each in payloads
    )
    return "".join(lines).encode()


def translate(translator, chunks):
    """The events, and the error that ended them."""
    seen, payloads = [], Payloads()
    try:
        for payload in [*(each for chunk in chunks for each in payloads.feed(chunk)), *payloads.close()]:
            for event in translator.read(payload):
                seen.append(event)  # one by one, to keep those before an error
    except ProviderError as error:
        return seen, error
    return [*seen, *translator.close()], None


def assemble(seen):
    answer, thought, calls = Answer(), "", {}
    for event in seen:
        assert answer.finish is None, "an event came after the finish"
        match event:
            case events.TextDelta(text):
                answer.text += text
            case events.ReasoningDelta(text):
                thought += text
            case events.ReasoningEnd(metadata):
                answer.thoughts.append((thought, metadata))
                thought = ""
            case events.Citation(title, url):
                answer.citations.append((title, url))
            case events.ToolCallStart(call, name):
                calls[call] = [name, ""]
            case events.ToolCallDelta(call, text):
                calls[call][1] += text
            case events.TokenCount(read, written):
                answer.tokens = (read, written)
            case events.Finish(reason):
                answer.finish = reason
    answer.calls = [tuple(call) for call in calls.values()]
    return answer


def sdk_options(chunks):
    """For a vendor's client that reads these bytes and opens no connection."""

    def respond(request):
        return httpx2.Response(200, headers={"Content-Type": "text/event-stream"}, content=iter(chunks))

    client = httpx2.Client(transport=httpx2.MockTransport(respond), trust_env=False)
    return {"api_key": "none", "base_url": "http://127.0.0.1", "http_client": client, "max_retries": 0}


def conforms(value, shape):
    """To one of an SDK's parameter types, with no key missing and none that it does not know."""
    origin, arguments = typing.get_origin(shape), typing.get_args(shape)
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return conforms(value, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return any(conforms(value, each) for each in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (list, Iterable):
        return isinstance(value, list) and all(conforms(each, arguments[0]) for each in value)
    if typing_extensions.is_typeddict(shape):
        return isinstance(value, dict) and _fits(value, typing.get_type_hints(shape, include_extras=True))
    return isinstance(value, origin or shape)


def _fits(value, fields):
    required = {name for name, shape in fields.items() if typing.get_origin(shape) is typing.Required}
    return required <= value.keys() <= fields.keys() and all(conforms(value[k], fields[k]) for k in value)


async def collect(stream):
    return [event async for event in stream]


async def served(provider, asking, *answers):
    """Runs `asking` while the loopback server gives each (status, body) in turn."""
    task = asyncio.ensure_future(asking)
    for status, body in answers:
        call = await asyncio.to_thread(provider.next_call)
        call.respond(status)
        call.write(body)
        call.drop()
    return await task
