"""The main table: 25 live replies, and then 100."""

from dataclasses import asdict

from benchmarks.load.contenders import Contender

SIZES = (25, 100)
TOKENS = 500


async def measure(contender: Contender) -> dict[str, dict]:
    """Each size has a fresh process, so an overload cannot spoil the next round."""
    return {str(size): await _round(contender, size) for size in SIZES}


async def _round(contender: Contender, size: int) -> dict:
    async with contender:
        await contender.warm_up()
        stored = contender.stored()
        figures = await (await contender.round(size)).run(contender.meter, TOKENS)
        delivered = size * TOKENS - figures.lost
        return asdict(figures) | {"stored_per_token": (contender.stored() - stored) / delivered}
