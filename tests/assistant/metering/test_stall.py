"""How long a provider may stay silent after each of its events."""

import asyncio
import json

import pytest

from assistant.metering.stall import StallLimit
from providers.anthropic.translator import MessagesTranslator
from providers.base import ProviderError
from providers.events import ReasoningDelta
from providers.openai_responses.translator import ResponsesTranslator
from tests.providers import anthropic_streams as claude
from tests.providers import responses_streams as openai
from tests.streams.simulated import Simulation
from tests.streams.times import between

ANSWER = openai.message(openai.said("Hi"))
STREAMS = {
    "omitted thinking": (MessagesTranslator, claude.stream([claude.thinking(""), claude.text("Hi")])),
    "summarised thinking": (MessagesTranslator, claude.stream([claude.thinking("Hm"), claude.text("Hi")])),
    "no summary": (ResponsesTranslator, openai.stream([openai.thought(), ANSWER])),
    "a summary": (ResponsesTranslator, openai.stream([openai.thought("Hm", encrypted_content="x"), ANSWER])),
}


def seconds_until_stalled(monkeypatch, events):
    async def fall_silent():
        async with StallLimit(120, lambda seconds: None) as stall:
            for event in events:
                await asyncio.sleep(50)
                stall.heard(event)
                stall.listen()
            await asyncio.Event().wait()

    simulation = Simulation(monkeypatch)
    with pytest.raises(ProviderError, match="sent nothing"):
        simulation.run(fall_silent())
    return simulation.now - 50 * len(events)


@pytest.mark.parametrize(("translator", "payloads"), STREAMS.values(), ids=STREAMS)
def test_a_long_silence_is_allowed_only_while_a_thought_is_open(monkeypatch, translator, payloads):
    reader, events, is_open = translator(), [], False
    for payload in payloads[:-1]:
        events += reader.read(json.dumps(payload).encode())
        if payload["type"] in ("content_block_start", "response.output_item.added"):
            is_open = payload.get("index", payload.get("output_index")) == 0
        elif payload["type"] in ("content_block_stop", "response.output_item.done"):
            is_open = False

        limit = 1200 if is_open else 120
        assert seconds_until_stalled(monkeypatch, events) == between(limit - 1, limit + 1), payload


def test_reasoning_that_comes_token_by_token_gets_no_more_time(monkeypatch):
    assert seconds_until_stalled(monkeypatch, [ReasoningDelta("Hm")]) == between(119, 121)
