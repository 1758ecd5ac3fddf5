"""One pump, without a worker, on a simulated clock."""

import asyncio
import contextlib
from dataclasses import replace

import pytest
from django.db import connection
from structlog.testing import capture_logs

from plumbing import tasks
from plumbing.errors import DiskFull, DomainError
from streams import actions, limits, metrics
from streams.log.ending import Ending
from streams.log.pausing import Pause
from streams.models import Status
from streams.worker import leases
from streams.worker.pump import Leaving, Pump
from streams.worker.writer import Writer
from tests.streams.engine import SCRIPTS, START, delta, frames, open_stream, session, text
from tests.streams.times import at_once, between, waits_between

QUESTION = {"type": "data-question", "data": "May I?"}


@pytest.fixture
def stream(simulation, ada):
    return open_stream(ada)


@pytest.fixture
def run(simulation, stream):
    """Claims the stream, and runs `script` as its producer, with `beside` as a worker might."""

    def run(script, beside=None, **claimed):
        SCRIPTS[stream], writer = script, Writer()
        pump = Pump(replace(leases.claim_sessions(1)[0], **claimed), writer)

        async def pumping():
            async with tasks.running(writer.run()):
                await asyncio.gather(pump.run(), *([beside(pump)] if beside else []))

        simulation.run(pumping())
        assert pump.released.is_set()
        return pump

    return run


async def speak(pump):
    await pump.emit(START)
    await pump.emit(delta("So far"))


async def hang(pump):
    await speak(pump)
    await asyncio.Event().wait()


def after_a_second(act):
    async def beside(pump):
        await asyncio.sleep(1)
        act(pump)

    return beside


def taken_over(stream):
    leases.give_back({stream: 1})
    leases.claim_sessions(1)


def test_what_the_producer_returns_is_the_finish(run, stream):
    async def script(pump):
        await speak(pump)
        return {"finishReason": "length"}

    pump = run(script)

    assert (session(stream).status, text(stream), pump.stuck) == (Status.COMPLETE, "So far", False)
    assert frames(stream)[-1] == {"type": "finish", "finishReason": "length"}


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (DomainError("its_own", "Why."), "its_own"),
        (KeyError("secret"), "internal"),
        (asyncio.CancelledError(), "internal"),
    ],
)
def test_a_producers_error_becomes_an_error_frame_and_keeps_the_text(run, stream, error, code):
    async def script(pump):
        await speak(pump)
        raise error

    run(script)

    stored = session(stream)
    assert (stored.status, stored.error["code"]) == (Status.FAILED, code)
    assert stored.message.parts[0]["text"] == "So far"
    assert frames(stream)[-1] == {"type": "error", "errorText": stored.error["message"]}
    assert "secret" not in stored.error["message"]


@pytest.mark.parametrize("kind", ["finish", "abort", "error"])
def test_a_producer_cannot_write_an_ending_of_its_own(run, stream, kind):
    async def script(pump):
        with pytest.raises(ValueError, match=r"^A producer ends its stream by returning or raising\.$"):
            await pump.emit({"type": kind})

    run(script)

    assert [frame["type"] for frame in frames(stream)] == ["message-metadata", "finish"]


def test_the_first_outcome_wins_and_cancels_the_producer_without_a_complaint(run, stream, simulation):
    def interrupt_twice(pump):
        pump.interrupt(Ending.canceled())
        pump.interrupt(Ending.failed(DiskFull()))

    with capture_logs() as logs:
        run(hang, after_a_second(interrupt_twice))

    assert (session(stream).status, text(stream), simulation.now) == (Status.CANCELED, "So far", at_once(1))
    assert [line for line in logs if line["log_level"] == "error"] == []


@pytest.mark.parametrize("leaving", Leaving)
def test_a_pump_that_is_told_to_leave_ends_nothing(run, stream, leaving):
    run(hang, after_a_second(lambda pump: pump.interrupt(leaving)))

    assert (session(stream).status, frames(stream)) == (Status.STREAMING, [START, delta("So far")])


def test_a_pump_that_is_interrupted_before_it_runs_starts_no_producer(simulation, stream):
    started = []
    SCRIPTS[stream] = started.append
    pump = Pump(*leases.claim_sessions(1), Writer())
    pump.interrupt(Leaving.HANDED_OVER)

    simulation.run(pump.run())

    assert started == []


def test_a_pump_that_is_cancelled_cancels_its_producer_and_takes_no_more_frames(simulation, stream):
    refused = []

    async def script(pump):
        with contextlib.suppress(asyncio.CancelledError):
            await hang(pump)
        try:
            await pump.emit(delta(" too late"))
        except asyncio.CancelledError:
            refused.append(simulation.now)

    async def cancel_it():
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(Pump(*leases.claim_sessions(1), Writer()).run(), 1)
        await asyncio.sleep(1)

    SCRIPTS[stream] = script
    simulation.run(cancel_it())

    assert (refused, session(stream).status) == ([at_once(1)], Status.STREAMING)


def test_a_stream_that_was_stopped_before_its_claim_is_not_produced(run, stream):
    run(speak, stop_requested=True)

    assert (session(stream).status, text(stream)) == (Status.CANCELED, "")


@pytest.mark.parametrize(
    ("lost", "error"),
    [
        (2, None),
        (
            3,
            {
                "code": "worker_lost",
                "message": "The server went down 3 times while it was writing this reply.",
            },
        ),
    ],
)
def test_a_stream_fails_once_it_has_lost_three_leases(run, stream, lost, error):
    run(speak, lost_leases=lost)

    assert (session(stream).error, text(stream)) == (error, "" if error else "So far")


def test_the_longest_lifetime_counts_the_time_with_earlier_workers(run, stream, simulation):
    run(hang, seconds_run=limits.LONGEST_LIFETIME_SECONDS - 7)

    assert (simulation.now, text(stream)) == (between(7, 8), "So far")
    assert session(stream).error == {
        "code": "too_long",
        "message": "The reply was ended at its limit of 60 minutes.",
    }


def test_a_pump_goes_on_from_the_log_and_the_size_that_it_claimed(run, stream):
    async def pausing(pump):
        await speak(pump)
        await pump.committed()
        pump.interrupt(Leaving.HANDED_OVER)

    async def resuming(pump):
        await pump.emit(delta(", so good"))
        await pump.emit({"type": "data-x", "data": "x" * 100})

    run(pausing)
    leases.give_back({stream: 1})
    run(resuming, size=limits.STREAM_BYTES - 100)

    assert (session(stream).error["code"], text(stream)) == ("too_large", "So far, so good")


@pytest.mark.parametrize(("queued", "observed"), [(5, 5), (None, 0)])
def test_the_first_token_is_timed_once_from_the_queue_and_only_at_the_first_claim(run, queued, observed):
    seen = []

    async def script(pump):
        for frame in (START, delta("a"), delta("b")):
            before = metrics.FIRST_TOKEN._sum.get()
            await pump.emit(frame)
            seen.append((metrics.FIRST_TOKEN._sum.get() - before) // 5 * 5)

    run(script, seconds_queued=queued)

    assert seen == [0, observed, 0]


def test_emitting_waits_only_while_too_much_is_uncommitted(run, simulation):
    simulation.delays["commit"], times = 1, []

    async def script(pump):
        for frame in (START, delta("x" * (limits.BACKLOG_BYTES + 1))):
            await pump.emit(frame)
            times.append(simulation.now)

    run(script)

    assert times == [at_once(), between(2, 2.1)]  # two slow commits


def test_a_producer_is_called_back_before_the_window_closes(run, stream):
    async def script(pump):
        await speak(pump)
        wanted = asyncio.Event()
        assert pump.before_next_commit(wanted.set)
        await wanted.wait()

    run(script)

    assert session(stream).status == Status.COMPLETE


def test_the_fold_has_all_that_was_emitted_and_is_extended_rather_than_made_again(run):
    folds = []

    async def script(pump):
        await speak(pump)
        folds.append(await pump.fold())
        await pump.emit(delta(", so good"))
        folds.append(await pump.fold())

    run(script)

    assert folds[0] is folds[1]
    assert folds[1].parts[0]["text"] == "So far, so good"


def test_a_fold_that_a_cancelled_read_may_still_be_extending_is_not_used_again(run, simulation):
    simulation.delays["fold"], folds = 2, []

    async def script(pump):
        folds.append(await pump.fold())
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(pump.fold(), 1)
        folds.append(await pump.fold())

    run(script)

    assert folds[0] is not folds[1]


def test_a_guarded_write_comes_after_the_frames_and_inside_a_transaction(run, stream):
    seen, depth = [], len(connection.atomic_blocks)

    def write(one, *, other):
        return one, other, text(stream), len(connection.atomic_blocks) - depth

    async def script(pump):
        await speak(pump)
        seen.append(await pump.guarded(write, 1, other=2))

    run(script)

    assert seen == [(1, 2, "So far", 1)]


@pytest.mark.parametrize(("first", "status"), [(actions.stop, "canceled"), (taken_over, "streaming")])
def test_a_stop_or_a_takeover_that_the_pump_has_not_heard_of_refuses_a_guarded_write(
    run, stream, first, status
):
    done = []

    async def script(pump):
        first(stream)
        await pump.guarded(done.append, "the write")
        done.append("what follows it")

    run(script)

    assert (done, session(stream).status) == ([], status)


def test_a_producer_whose_frames_were_fenced_does_not_get_past_committed(run, stream):
    done = []

    async def script(pump):
        taken_over(stream)
        await speak(pump)
        with contextlib.suppress(asyncio.CancelledError):
            await pump.committed()
        await pump.committed()
        done.append("the side effect")

    run(script)

    assert (done, frames(stream), session(stream).status) == ([], [], Status.STREAMING)


def test_a_producer_that_interrupts_itself_can_still_clean_up(run, stream):
    done = []

    async def script(pump):
        actions.stop(stream)
        try:
            await pump.guarded(print)
        finally:
            await asyncio.sleep(1)
            done.append("the cleanup")

    run(script)

    assert done == ["the cleanup"]


@pytest.mark.parametrize("script", [speak, hang])
def test_a_stream_whose_frames_cannot_be_stored_fails_even_if_it_had_finished(
    run, stream, simulation, script
):
    simulation.faults["commit"] = [DiskFull()]

    run(script)

    assert (session(stream).error["code"], simulation.now) == ("disk_full", at_once())


@pytest.mark.parametrize("last", [{}, Pause([QUESTION])], ids=["ending", "pause"])
def test_a_pump_that_was_taken_over_can_neither_end_nor_pause(run, stream, last):
    async def script(pump):
        taken_over(stream)
        return last

    run(script)

    assert (session(stream).status, frames(stream)) == (Status.STREAMING, [])


def test_a_pause_commits_its_frames_after_the_others_and_frees_the_worker(run, stream):
    async def script(pump):
        await speak(pump)
        return Pause([QUESTION])

    run(script)

    assert (session(stream).status, session(stream).lease_expires_at) == (Status.WAITING, None)
    assert frames(stream) == [START, delta("So far"), QUESTION]


def test_an_ending_waits_for_room_on_the_disk(run, stream, simulation):
    simulation.faults["end"] = [DiskFull(), DiskFull()]

    run(speak)

    assert waits_between(simulation.times_of("end")) == [at_once(), between(0.2, 2), between(0.2, 2)]
    assert session(stream).status == Status.COMPLETE


def test_a_stream_whose_ending_cannot_be_stored_still_ends(run, stream):
    async def script(pump):
        return {"messageMetadata": object()}

    run(script)

    assert (session(stream).status, [frame["type"] for frame in frames(stream)]) == ("failed", ["error"])


def test_a_parent_waits_until_its_worker_says_that_the_child_has_ended(run, simulation):
    pump = run(lambda pump: pump.wait_for("child"), after_a_second(lambda pump: pump.awaited["child"].set()))

    assert (simulation.now, pump.awaited) == (at_once(1), {})


@pytest.mark.parametrize(
    ("cancellations", "seconds", "complaints"),
    [(1, at_once(1), 0), (2, between(2, 10), 1), (4, between(4, 30), 1)],
)
def test_a_producer_that_ignores_cancellation_is_ended_at_once_and_cancelled_until_it_settles(
    run, stream, simulation, cancellations, seconds, complaints
):
    async def stubborn(pump):
        await speak(pump)
        for _ in range(cancellations):
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            with contextlib.suppress(asyncio.CancelledError):
                await pump.emit(delta(" too late"))

    with capture_logs() as logs:
        pump = run(stubborn, after_a_second(lambda pump: pump.interrupt(Ending.canceled())))

    assert (simulation.times_of("end"), simulation.now, text(stream)) == ([at_once(1)], seconds, "So far")
    assert (pump.stuck, [line["event"] for line in logs].count("cleanup_stuck")) == (
        bool(complaints),
        complaints,
    )
