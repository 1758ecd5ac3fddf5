"""Every translator refuses a response, or gives events that fold to a message that can be stored."""

import asyncio

from assistant.turn.part_writer import PartWriter
from conversations.models import text_of
from plumbing.text import clean_text
from providers import events, http
from providers.base import ProviderError
from providers.sse import Payloads
from streams.fold import Fold
from streams.fold.shapes import conform
from streams.worker.outbox import Outbox, TooLarge
from tests.fuzz import mutations
from tests.fuzz.storable import assert_storable

SECRET = "sk-secret"
ERROR = {"type": "overloaded_error", "code": 429, "param": "input", "message": f"{SECRET} temperature"}


def check(make_translator, payloads, dice, words):
    """`payloads` are those of a valid response. A single one is sent as a plain document."""
    is_valid = dice.one_in(10)
    if not is_valid:
        if dice.one_in(8):
            error = dice.choice([{"error": ERROR}, {"type": "error", "error": ERROR}, [{"error": ERROR}]])
            payloads.insert(dice.randint(0, len(payloads)), error)
        payloads = mutations.mutated(payloads, dice, words)
    data = _on_the_wire(payloads, dice)
    if not is_valid and dice.one_in(5):
        data = mutations.damaged(data, dice)

    seen, refusal = _translate(make_translator(), [data])

    assert repr(_translate(make_translator(), mutations.chunks_of(data, dice))) == repr((seen, refusal))
    assert SECRET not in refusal
    finishes = [event for event in seen if isinstance(event, events.Finish)]
    assert finishes in ([], seen[-1:])
    assert not (finishes and refusal)
    assert finishes or not is_valid
    asyncio.run(_check_message(seen))


def _on_the_wire(payloads, dice):
    documents = [mutations.encoded(each, dice) for each in payloads]
    if len(documents) == 1:
        return documents[0]
    return b"".join(b"data: %s\n\n" % each for each in documents + [b"[DONE]"] * dice.randrange(2))


def _translate(translator, chunks):
    seen, payloads = [], Payloads()
    try:
        for payload in (each for chunk in chunks for each in payloads.feed(chunk)):
            seen += translator.read(payload)
        seen += http.leftovers(payloads, translator)
    except ProviderError as error:
        return seen, error.message
    return seen, ""


class _Log(Outbox):
    async def emit(self, frame):
        self.add(frame)


async def _check_message(seen):
    writer = PartWriter(log := _Log(), fold := Fold())
    try:
        for event in seen:
            await _write(writer, event)
    except TooLarge:
        return
    frames = [frame for batch in log.take() for frame in batch.frames()]
    fold.extend(frames)

    assert all(map(conform, frames))
    assert_storable([frames, fold.parts])
    said = "".join(event.text for event in seen if isinstance(event, events.TextDelta))
    if all(clean_text(event.text) == event.text for event in seen if hasattr(event, "text")):
        assert text_of(fold.parts) == said
    calls = [event.id for event in seen if isinstance(event, events.ToolCallStart)]
    assert len(set(calls)) == sum("toolCallId" in part for part in fold.parts)


async def _write(writer, event):
    match event:
        case events.TextDelta(text):
            await writer.write("text", text)
        case events.ReasoningDelta(text):
            await writer.write("reasoning", text)
        case events.ReasoningEnd(metadata):
            await writer.end_reasoning(metadata)
        case events.Citation():
            await writer.cite(event)
        case events.ToolCallStart():
            await writer.start_call(event)
        case events.ToolCallDelta(call, text):
            await writer.write_call(call, text)
        case events.TokenCount(read, written):
            assert 0 <= read < 2**63
            assert 0 <= written < 2**63
        case events.Finish(reason):
            await writer.end_calls(cut_short=reason == "length")
