"""What tokens cost. A price is for a million of them, and a cost is in billionths of the currency."""

import math
from dataclasses import dataclass
from decimal import Decimal

from assistant.models import BILLION, ChatModel
from providers.events import TokenCount

# What a protocol's prompt cache costs to read and to write, as multiples of the input price.
CACHE_RATES = {"anthropic": (Decimal("0.1"), Decimal("1.25"))}


@dataclass(frozen=True)
class Prices:
    input: Decimal = Decimal(0)
    output: Decimal = Decimal(0)
    cache_read: Decimal | None = None  # None for the input price
    cache_write: Decimal | None = None

    def cost(self, count: TokenCount) -> int:
        read = self.input if self.cache_read is None else self.cache_read
        write = self.input if self.cache_write is None else self.cache_write
        uncached = max(count.input - count.cache_read - count.cache_write, 0)
        total = self.input * uncached + read * count.cache_read + write * count.cache_write
        return math.ceil((total + self.output * count.output) * BILLION / 10**6)

    def most(self, input_tokens: int, output_tokens: int) -> int:
        """The cost at worst, since nobody knows beforehand what will go into the cache."""
        return max(
            self.cost(TokenCount(input_tokens, output_tokens)),
            self.cost(TokenCount(input_tokens, output_tokens, cache_write=input_tokens)),
        )


FREE = Prices()


def prices_of(model: ChatModel, protocol: str) -> Prices | None:
    """None if nobody has said what it costs."""
    if model.free:
        return FREE
    if not (model.input_price or model.output_price):
        return None
    read, write = CACHE_RATES.get(protocol, (1, 1))
    return Prices(
        model.input_price,
        model.output_price,
        model.input_price * read if model.cache_read_price is None else model.cache_read_price,
        model.input_price * write if model.cache_write_price is None else model.cache_write_price,
    )
