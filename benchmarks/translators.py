"""Checks that a response's items cost linear time and bounded memory: `python -m benchmarks.translators`.

Times are the translators' CPU time, the best of a few rounds, and are judged only as a ratio within
the run. The largest event has to fit the limit that a call puts on one.
"""

import sys
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from providers.anthropic.translator import MessagesTranslator
from providers.events import Finish
from providers.http import Translator
from providers.openai_responses.translator import ResponsesTranslator
from providers.sse import EVENT_BYTES

FEW, MANY = 6_300, 63_000
TARGET = 15  # times as long for ten times the items, where a quadratic cost would give 100
ROUNDS = 3
MIB = 2**20

Json = dict[str, Any]


def responses(items: int) -> Iterator[Json]:
    """With ids as long as OpenAI's, since they decide the size of the terminal event."""
    output = []
    part = {"type": "output_text", "text": "word ", "annotations": [], "logprobs": []}
    for index in range(items):
        item = {"id": f"msg_{index:050}", "type": "message", "role": "assistant", "content": []}
        where = {"output_index": index, "item_id": item["id"], "content_index": 0}
        output.append(item | {"status": "completed", "content": [part]})
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        yield {"type": "response.content_part.added", "part": part | {"text": ""}} | where
        yield {"type": "response.output_text.delta", "delta": part["text"]} | where
        yield {"type": "response.output_text.done", "text": part["text"]} | where
        yield {"type": "response.content_part.done", "part": part} | where
        yield {"type": "response.output_item.done", "output_index": index, "item": output[-1]}
    yield {"type": "response.completed", "response": {"status": "completed", "output": output}}


def messages(items: int) -> Iterator[Json]:
    yield {"type": "message_start", "message": {}}
    for index in range(items):
        yield {"type": "content_block_start", "index": index, "content_block": {"type": "text", "text": ""}}
        yield {
            "type": "content_block_delta",
            "index": index,
            "delta": {"type": "text_delta", "text": "word "},
        }
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
    yield {"type": "message_stop"}


def encoded(payloads: Iterator[Json]) -> list[bytes]:
    return [msgspec.json.encode(each) for each in payloads]


def seconds_to_read(payloads: list[bytes], translator: Translator) -> float:
    began = time.process_time()
    (last,) = deque((event for payload in payloads for event in translator.read(payload)), maxlen=1)
    assert last == Finish("stop")
    return time.process_time() - began


def peak_bytes(payloads: list[bytes], translator: Translator) -> int:
    tracemalloc.start()
    seconds_to_read(payloads, translator)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def measure(name: str, stream: Callable[[int], Iterator[Json]], translator: Callable[[], Translator]) -> bool:
    short, long = encoded(stream(FEW)), encoded(stream(MANY))
    rounds = [[seconds_to_read(each, translator()) for each in (short, long)] for _ in range(ROUNDS)]
    few, many = map(min, zip(*rounds, strict=True))
    largest, peak = max(map(len, long)), peak_bytes(long, translator())
    print(f"{name}: {FEW:,} items in {few:.3f} s, {MANY:,} in {many:.3f} s, {many / few:.1f} times as long")
    print(f"  peak memory {peak / MIB:.1f} MiB")
    print(f"  largest event {largest / MIB:.1f} MiB, of {EVENT_BYTES / MIB:.0f} MiB allowed")
    return many / few <= TARGET and largest <= EVENT_BYTES


def main() -> int:
    held = [
        measure("Responses", responses, ResponsesTranslator),
        measure("Anthropic", messages, MessagesTranslator),
    ]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
