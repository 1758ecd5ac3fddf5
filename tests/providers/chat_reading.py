"""Reads a Chat Completions response as the adapter does, without a connection."""

from providers.events import ToolCallDelta, ToolCallStart
from providers.openai_chat.translator import ChatTranslator
from providers.sse import Payloads


def translate(chunks, **options):
    splitter, translator = Payloads(), ChatTranslator("m", **options)
    payloads = [payload for each in chunks for payload in splitter.feed(each)] + splitter.close()
    return [each for payload in payloads for each in translator.read(payload)] + list(translator.close())


def calls_in(events):
    """The name and the arguments of each, in order."""
    calls = {}
    for event in events:
        if isinstance(event, ToolCallStart):
            assert event.id not in calls
            calls[event.id] = (event.name, [])
        elif isinstance(event, ToolCallDelta):
            calls[event.id][1].append(event.text)
    return [(name, "".join(pieces)) for name, pieces in calls.values()]
