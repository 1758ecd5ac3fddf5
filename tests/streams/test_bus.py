import asyncio
import contextlib
import uuid

from streams.bus import Bus, watchers
from streams.bus.notices import AccessChanged, Committed
from tests.harness.waiting import PATIENCE


async def heard_elsewhere(watched, stream):
    """Whether frames of the stream reach another bus, which has viewers of `watched`."""
    worker, web, heard = Bus(), Bus(), asyncio.Queue()
    async with (
        asyncio.timeout(PATIENCE),
        worker.serving({"workers": lambda _: None}),
        web.serving({"viewers": heard.put_nowait}, [watched]),
    ):
        while True:  # until the worker knows who watches
            worker.publish_frames(Committed(watched, 1, "streaming"))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(heard.get(), 0.05)
                break
        worker.publish_frames(notice := Committed(stream, 2, "streaming"))
        worker.publish(last := AccessChanged())
        notices = []
        while last not in notices:
            notices.append(await heard.get())
        return notice in notices


def test_frames_cross_the_layer_only_to_a_process_that_watches_their_stream(settings):
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
    watched, other = uuid.uuid4(), uuid.uuid4()

    assert asyncio.run(heard_elsewhere(watched, watched))
    assert not asyncio.run(heard_elsewhere(watched, other))


def test_a_process_that_no_longer_says_what_it_watches_is_forgotten(monkeypatch):
    known, stream = watchers.Watchers(), uuid.uuid4()
    known.add("here", [stream])
    monkeypatch.setattr(watchers, "LASTS_SECONDS", 0)
    known.add("gone", [stream])

    known.expire()

    assert list(known.of(stream)) == ["here"]
