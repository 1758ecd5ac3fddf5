"""Finds the item that an event is about, where neither its id nor its index can be relied on alone.

Copilot gives an item a new id in every event, and OpenRouter at the end. Ollama puts a call at the
index of a message that is still open, and lists that message last in its terminal event.
"""

from collections import deque
from collections.abc import Iterator

from providers.events import Event
from providers.failures import Malformed
from providers.openai_responses.items import SHOWN_ITEMS, StreamedItem, Tally, kind_of
from providers.openai_responses.wire import Item
from providers.typed_events import MOST_INDEXES, require


class StreamedOutput:
    def __init__(self) -> None:
        self.items: list[StreamedItem] = []
        self._tally = Tally(most_parts=2 * MOST_INDEXES)
        self._by_index: dict[tuple[str, int | None], StreamedItem] = {}  # the latest of each kind there
        self._by_id: dict[tuple[str, int], StreamedItem] = {}

    def add(self, index: int | None, item: Item) -> StreamedItem:
        if index is None or len(self.items) >= MOST_INDEXES:
            raise Malformed
        kind = kind_of(item)
        earlier = self._by_index.get((kind, index))
        require(earlier is None or not earlier.goes_by(item.id))
        streamed = StreamedItem(len(self.items), index, item, self._tally)
        self.items.append(streamed)
        self._by_index[kind, index] = streamed
        if item.id:
            self._by_id[kind, hash(item.id)] = streamed
        return streamed

    def find(self, kind: str, index: int | None, item_id: str | None) -> StreamedItem | None:
        there = self._by_index.get((kind, index))
        if there and there.goes_by(item_id):
            return there
        return self._by_id.get((kind, hash(item_id)), there)

    def settle(self, index: int | None, item: Item) -> Iterator[Event]:
        streamed = self.find(kind_of(item), index, item.id)
        return streamed.settle(item) if streamed else self._bring_in(index, item)

    def settle_all(self, output: list[Item]) -> Iterator[Event]:
        """Pairs the items of each kind in order. An answer or calls may be new only if none was streamed."""
        require(len(output) <= MOST_INDEXES)
        unpaired: dict[str, deque[StreamedItem]] = {"reasoning": deque()}
        for streamed in sorted(self.items, key=lambda each: each.index):
            if streamed.type in SHOWN_ITEMS:
                unpaired.setdefault(streamed.type, deque()).append(streamed)
        for index, item in enumerate(output):
            if item.type in unpaired:
                require(unpaired[item.type])
                yield from unpaired[item.type].popleft().settle(item)
            elif item.type in SHOWN_ITEMS:
                yield from self._bring_in(index, item)
        require(not any(unpaired.values()))

    def _bring_in(self, index: int | None, item: Item) -> Iterator[Event]:
        bare = Item(item.type, item.id, name=item.name)
        streamed = self.add(index, bare)
        yield from streamed.start(bare)
        yield from streamed.settle(item)
