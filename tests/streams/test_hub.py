import asyncio

from plumbing import tasks
from streams.readers import hub
from streams.worker import leases
from streams.worker.commit import commit
from tests.streams.engine import append, open_stream


def test_the_hub_polls_only_while_it_has_a_reader_or_cached_frames(simulation, ada, monkeypatch):
    monkeypatch.setattr("streams.readers.cache.time.monotonic", lambda: simulation.now)
    stream, polls = open_stream(ada), []
    leases.claim_sessions(1)
    commit([append(stream, "word")])
    the_hub = hub.Hub()

    async def poll():
        polls.append(simulation.now)
        await the_hub.poll()

    async def read_for_a_while():
        async with tasks.running(tasks.repeat(poll, hub.POLL_SECONDS)):
            await asyncio.sleep(10)
            with the_hub.following(stream) as feed:
                await feed.changed.wait()
                await the_hub.load(stream, 0)
            await asyncio.sleep(10)

    simulation.run(read_for_a_while())

    assert (polls[:2], the_hub.cache.frames) == ([0, 10.2], 0)
    assert polls[-1] < 13
