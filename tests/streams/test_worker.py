import asyncio
import contextlib
import threading

import pytest
from django.db import IntegrityError

from conversations.actions import destroy_conversation
from conversations.models import Message
from streams import actions, limits
from streams.models import Status
from streams.worker import leases
from tests.harness.waiting import PATIENCE, eventually
from tests.streams.engine import START, Engine, delta, ended, frames, open_stream, says, session, text, until


@pytest.mark.parametrize(
    "delete", [destroy_conversation, lambda pk: Message.objects.filter(conversation=pk).delete()]
)
def test_deleting_one_live_stream_never_hurts_another(engine, ada, delete):
    go, cancelled = threading.Event(), threading.Event()

    async def chatter(pump):
        await pump.emit(START)
        count = 0
        try:
            while not go.is_set():
                await pump.emit(delta(f"{(count := count + 1)} "))
                await asyncio.sleep(0.001)
        except asyncio.CancelledError:
            cancelled.set()
            raise

    doomed, other = open_stream(ada, chatter), open_stream(ada, chatter)
    eventually(lambda: text(doomed) and text(other))

    eventually(lambda: succeeds(delete, session(doomed).message.conversation_id))
    eventually(cancelled.is_set)
    go.set()

    assert ended(other).status == Status.COMPLETE
    assert (numbers := list(map(int, text(other).split()))) == list(range(1, len(numbers) + 1))
    assert frames(doomed) == []


def succeeds(delete, conversation):
    """A delete that does not fence first can lose a race with a commit, but the commit never does."""
    with contextlib.suppress(IntegrityError):
        delete(conversation)
        return True


def test_a_stop_that_races_with_completion_gives_one_ending(engine, ada):
    races = {open_stream(ada, says("Hi", go := threading.Event())): go for _ in range(20)}
    eventually(lambda: all(map(text, races)))

    for stream, go in races.items():
        go.set()
        actions.stop(stream)

    for stream in races:
        last = {Status.COMPLETE: "finish", Status.CANCELED: "abort"}[ended(stream).status]
        kinds = [frame["type"] for frame in frames(stream)]
        assert [kind for kind in kinds if kind in ("finish", "abort", "error")] == kinds[-1:] == [last]


def stubborn(release):
    async def script(pump):
        await pump.emit(START)
        await pump.emit(delta("Kept"))
        while not release.is_set():
            with contextlib.suppress(asyncio.CancelledError):
                await until(release)
            with contextlib.suppress(asyncio.CancelledError):
                await pump.emit(delta(" too late"))

    return script


@pytest.mark.parametrize(("slots", "stuck_allowed"), [(1, 32), (10, 1)])
def test_a_producer_that_ignores_cancellation_is_ended_but_takes_up_room_until_it_settles(
    engine, ada, configure, monkeypatch, slots, stuck_allowed
):
    configure(max_running=slots)
    monkeypatch.setattr(limits, "CLEANUP_SECONDS", 0.05)
    monkeypatch.setattr(limits, "STUCK_CLEANUPS", stuck_allowed)
    worker, release = engine.runtime.worker, threading.Event()
    stream = open_stream(ada, stubborn(release))
    eventually(lambda: text(stream))

    actions.stop(stream)

    assert ended(stream).status == Status.CANCELED
    eventually(lambda: worker.stuck_cleanups == 1)
    behind = open_stream(ada, says("Next", release))
    engine.submit(worker._poll()).result()
    assert session(behind).status == Status.QUEUED
    release.set()
    assert (ended(behind).status, worker.stuck_cleanups, text(stream)) == (Status.COMPLETE, 0, "Kept")


@pytest.mark.parametrize(
    ("frame", "frames_kept"),
    [
        ({"type": "finish-step"}, limits.STREAM_FRAMES),
        ({"type": "data-x", "id": "1", "data": "x" * 2**18}, 255),
    ],
    ids=["frames", "bytes"],
)
def test_a_stream_that_never_stops_fails_at_its_limit_with_what_it_had(engine, ada, frame, frames_kept):
    async def endless(pump):
        while True:
            await pump.emit(frame)

    stored = ended(open_stream(ada, endless), 8 * PATIENCE)  # seconds of processor time

    assert (stored.error["code"], stored.final_length) == ("too_large", frames_kept + 2)


def test_a_worker_that_leaves_commits_what_is_in_flight_and_gives_its_leases_back(
    transactional_db, configure, ada
):
    emitted = []

    async def chatter(pump):
        await pump.emit(START)
        while True:
            await pump.emit(delta("."))
            emitted.append(".")
            await asyncio.sleep(0.001)

    with Engine():
        stream = open_stream(ada, chatter)
        eventually(lambda: len(emitted) > 50)

    left = session(stream)
    assert (left.status, left.lease_expires_at, text(stream)) == (Status.STREAMING, None, "".join(emitted))


def test_a_stop_outlives_the_worker_that_it_was_meant_for(transactional_db, configure, ada):
    stream = open_stream(ada, says("Never"))
    leases.claim_sessions(1)
    actions.stop(stream)
    leases.give_back({stream: 1})

    with Engine():
        assert (ended(stream).status, text(stream)) == (Status.CANCELED, "")


def test_a_delta_that_cannot_be_encoded_fails_only_its_own_stream(engine, ada):
    bad = open_stream(ada, lambda pump: pump.emit(delta("a") | {"providerMetadata": object()}))

    assert ended(bad).status == Status.FAILED
    assert ended(open_stream(ada, lambda pump: pump.emit(START))).status == Status.COMPLETE
