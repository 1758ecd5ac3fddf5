"""How many live replies one process carries. Replies are added, step by step, until it gives way."""

from dataclasses import asdict

from benchmarks.load.contenders import Contender, Textbook
from benchmarks.load.traffic import Figures, Round

P99_MS = 250
TOKENS = 125
STEPS = (2, 5, 10, 15, 20, 30, 50, 100, 150, 200, 300, 400, 550, 750, 1000, 1400, 2000)
USUAL_START = 100
DRIVER_CORES, DRIVER_PACE = 0.85, 0.95


async def measure(contender: Contender) -> dict:
    """Starts high to save time. If even that is too much, a fresh process starts from the bottom."""
    start = 0 if isinstance(contender, Textbook) else STEPS.index(USUAL_START)
    found = await _climb(contender, STEPS[start:])
    if start and not found["replies"]:
        return await _climb(contender, STEPS[: start + 1])
    return found


async def _climb(contender: Contender, sizes: tuple[int, ...]) -> dict:
    carried, steps, gave_way = 0, [], "nothing"
    async with contender:
        await contender.warm_up()
        traffic = Round(contender.provider)
        for size in sizes:
            traffic.grow_to(size)
            await traffic.open(contender.ask, at_once=4)
            figures = await traffic.run(contender.meter, TOKENS, end=False, patience=1)
            steps.append(asdict(figures))
            if figures.lost or figures.p99_ms >= P99_MS or figures.pace < DRIVER_PACE:
                gave_way = "driver" if _driver_was_short(figures) else "server"
                break
            carried = size
        await traffic.close(patience=0)
    return {"replies": carried, "gave_way": gave_way, "steps": steps}


def _driver_was_short(figures: Figures) -> bool:
    return figures.pace < DRIVER_PACE or figures.driver_cores > DRIVER_CORES
