import asyncio

import pytest

from plumbing import tasks
from plumbing.errors import DatabaseDown, DiskFull
from streams import limits, metrics
from streams.models import Status
from streams.worker import leases, writer
from streams.worker.commit import Outcome
from streams.worker.outbox import Outbox, TooLarge
from streams.worker.writer import Appender, Writer
from tests.streams.engine import START, delta, frames, open_stream, text
from tests.streams.times import a_window_later, at_once, between, waits_between

END = {"type": "text-end", "id": "t"}
THREE_BATCHES = "".join(letter * (limits.BATCH_BYTES - 50_000) for letter in "abc")


class Writing:
    def __init__(self, simulation, user):
        self.writer = Writer()
        self.refusals = []
        self._simulation, self._user = simulation, user

    def appender(self):
        stream = open_stream(self._user)
        leases.claim_sessions(1)
        return Appender(self.writer, stream, 1, Outbox(), lambda why: self.refusals.append((stream, why)))

    def run(self, *steps):
        """A step is seconds to wait, or a function to call. Returns the times of the commits."""

        async def play():
            async with tasks.running(self.writer.run()), asyncio.timeout(20):
                for step in steps:
                    result = step() if callable(step) else asyncio.sleep(step)
                    if asyncio.iscoroutine(result):
                        await result

        self._simulation.run(play())
        return self._simulation.times_of("commit")


@pytest.fixture
def writing(simulation, ada):
    return Writing(simulation, ada)


@pytest.fixture
def one(writing):
    return writing.appender()


def add(appender, *frames):
    return lambda: [appender.add(frame) for frame in frames]


def test_only_a_delta_that_follows_another_waits_for_the_window(writing, one):
    steps = [START, delta("a"), delta("b"), delta("c")]

    commits = writing.run(*(s for frame in steps for s in (add(one, frame), 0.005)), 0.01, add(one, END), 1)

    assert commits == [at_once(), at_once(0.005), a_window_later(), at_once(0.03)]
    assert frames(one.stream) == [START, delta("a"), delta("bc"), END]


def test_a_first_token_does_not_wait_for_another_streams_window(writing, one):
    other = writing.appender()

    assert writing.run(add(one, START), 0.005, add(other, delta("a")), 1) == [at_once(), at_once(0.005)]


@pytest.mark.parametrize(("count", "window"), [(3, between(0.06, 0.1)), (10, between(0.1, 0.15))])
def test_the_window_stretches_with_its_streams_up_to_a_limit(writing, monkeypatch, count, window):
    monkeypatch.setattr(writer, "SECONDS_PER_STREAM", 0.02)  # so that a few stand for hundreds
    appenders = [writing.appender() for _ in range(count)]
    speak = [add(each, delta(".")) for each in appenders]

    assert writing.run(*speak, 0.001, *speak, 1) == [at_once(), window]
    assert [text(each.stream) for each in appenders] == [".."] * count


def test_after_a_slow_commit_and_its_delivery_the_writer_still_rests(writing, one, simulation, monkeypatch):
    simulation.delays["commit"] = 0.1

    def deliver(_):
        asyncio.get_running_loop().call_soon(simulation.block, 0.05)

    monkeypatch.setattr(writer.bus, "publish_frames", deliver)

    commits = writing.run(add(one, delta("a")), 0.001, add(one, delta("b")), 1)

    assert commits == [at_once(), a_window_later(than=0.1 + 0.05)]


def test_a_commit_that_is_all_but_due_closes_the_window(writing, one):
    commits = writing.run(add(one, START), 0.024, add(one, delta("a")), 0.005, add(one, delta("b")), 1)

    assert commits == [at_once(), at_once(0.024), a_window_later(than=0.024)]


def test_frames_are_published_once_they_are_committed(writing, one, simulation, notices):
    simulation.delays["commit"] = 1
    notices.clear()
    early = []

    writing.run(add(one, START, delta("a")), 0.5, lambda: early.extend(notices), one.drain)

    (notice,) = notices
    assert (early, notice.stream, notice.length, notice.status) == ([], one.stream, 2, Status.STREAMING)
    assert [batch.frames() for batch in notice.batches] == [[START, delta("a")]]


def test_commits_are_timed(writing, one):
    before = metrics.COMMIT._sum.get()

    writing.run(add(one, START), one.drain)

    assert metrics.COMMIT._sum.get() > before


def test_draining_commits_at_once_and_waits_for_what_came_during_a_commit(writing, one, simulation):
    simulation.delays["commit"] = 0.002
    steps = [add(one, delta("a")), 0.001, add(one, delta("b")), one.drain]

    commits = writing.run(*steps, add(one, delta("c")), one.drain)

    assert waits_between(commits) == [at_once()] * 3
    assert text(one.stream) == "abc"


def test_draining_waits_for_nobody_elses_commit(writing, one, simulation):
    simulation.delays["commit"] = 5
    other = writing.appender()

    writing.run(add(one, START), one.drain, add(other, START), 1, one.drain, writing.appender().drain)

    assert simulation.now == between(5, 7)  # its own commit and the pause, but not the other's commit


def test_a_backlog_of_several_batches_is_committed_without_pause(writing, one):
    assert writing.run(add(one, delta(THREE_BATCHES)), 1) == [at_once()] * 3
    assert text(one.stream) == THREE_BATCHES


@pytest.mark.parametrize(("extra", "second_commit"), [(0, a_window_later()), (1, at_once())])
def test_only_a_full_backlog_cuts_the_window_short(
    writing, one, simulation, monkeypatch, extra, second_commit
):
    monkeypatch.setattr(limits, "BACKLOG_BYTES", 10)
    simulation.delays["commit"] = 0.002

    commits = writing.run(add(one, delta("a")), 0.001, add(one, delta("b" * (10 + extra))), 1)

    assert commits == [at_once(), second_commit]


def test_a_batch_that_a_lock_turned_away_is_offered_again_in_the_next_window(writing, one, simulation):
    simulation.faults["commit"] = [[Outcome.BUSY], None, [Outcome.BUSY]]

    commits = writing.run(add(one, delta(THREE_BATCHES)), 1)

    assert waits_between(commits) == [at_once(), a_window_later(), at_once(), a_window_later(), at_once()]
    assert text(one.stream) == THREE_BATCHES


def test_an_outage_is_waited_out_and_the_backlog_stays_to_hold_the_producer_back(writing, one, simulation):
    simulation.faults["commit"] = [DatabaseDown(), DatabaseDown()]
    other, full = writing.appender(), []
    steps = [add(one, delta("a")), add(other, delta("b")), 0.1, add(one, delta(THREE_BATCHES))]

    commits = writing.run(*steps, 0.3, lambda: full.append(one.full), 1)

    assert waits_between(commits)[:3] == [at_once(), between(0.1, 0.5), between(0.1, 0.5)]
    assert (full, writing.refusals) == ([True], [])
    assert (text(one.stream), text(other.stream)) == ("a" + THREE_BATCHES, "b")


def test_a_fenced_stream_is_told_once_and_nothing_more_of_it_is_offered(writing, one, simulation):
    leases.give_back({one.stream: 1})

    commits = writing.run(add(one, START), one.drain, add(one, END), one.drain, 1)

    assert (commits, writing.refusals, frames(one.stream)) == ([at_once()], [(one.stream, None)], [])


@pytest.mark.parametrize(("error", "code"), [(DiskFull(), "disk_full"), (KeyError(), "internal")])
def test_a_stream_that_fails_a_commit_fails_alone(writing, one, simulation, error, code):
    simulation.faults["commit"] = [error, error]
    both = {each.stream: each for each in (one, writing.appender())}

    writing.run(*(add(each, START) for each in both.values()), 1)

    ((failed, why),) = writing.refusals
    assert why.code == code
    assert [frames(stream) for stream in (failed, *both.keys() - {failed})] == [[], [START]]


def test_a_source_is_read_just_in_time_for_the_commit_that_closes_the_window(writing, one):
    other, wanted = writing.appender(), asyncio.Event()

    async def source():
        assert one.before_next_commit(lambda: asyncio.get_running_loop().call_soon(wanted.set))
        await wanted.wait()
        one.add(delta("b"))

    def interject():
        asyncio.get_running_loop().call_later(0.005, other.add, START)

    commits = writing.run(add(one, delta("a")), 0.001, interject, source, 1)

    assert commits == [at_once(), at_once(0.006), a_window_later()]
    assert text(one.stream) == "ab"


def test_a_source_is_not_put_off_unless_it_just_gave_a_delta(writing, one):
    answers, called = [], []

    def ask():
        answers.append(one.before_next_commit(lambda: called.append(True)))

    writing.run(ask, add(one, delta("a"), END), ask, 2)

    assert (answers, called) == ([False, False], [])


def test_a_source_is_still_read_every_second_while_a_commit_hangs(writing, one, simulation):
    simulation.delays["commit"] = 10
    read_at = []

    def ask():
        one.before_next_commit(lambda: read_at.append(simulation.now))

    writing.run(add(one, delta("a")), 0.5, ask, 1, ask, 2)

    assert waits_between(read_at) == [between(0.5, 1.1)] * 2


def test_an_idle_writer_sleeps(writing, one, simulation, monkeypatch):
    waits, wait = [], tasks.wait

    async def counted(event, seconds):
        waits.append(simulation.now)
        await wait(event, seconds)

    monkeypatch.setattr(tasks, "wait", counted)

    writing.run(add(one, START), 0.9)

    assert set(waits) == {0}


def test_draining_with_nothing_to_commit_does_not_cut_the_window_short(writing, one):
    idle = writing.appender()

    commits = writing.run(add(one, delta("a")), 0.001, add(one, delta("b")), idle.drain, 1)

    assert commits == [at_once(), a_window_later()]


def test_draining_returns_after_a_frame_was_refused(writing, one):
    def add_too_much():
        with pytest.raises(TooLarge):
            one.add({"type": "data-x", "data": "x" * limits.FRAME_BYTES})

    assert writing.run(add_too_much, one.drain) == []


def test_a_source_that_asks_an_idle_writer_is_read_when_the_window_closes(writing, one, simulation):
    read_at = []

    def ask():
        one.before_next_commit(lambda: read_at.append(simulation.now))

    writing.run(add(one, delta("a")), 0.001, ask, 2)

    assert read_at == [a_window_later()]


def test_an_urgent_frame_that_goes_with_a_window_does_not_cut_the_next_one_short(writing, one):
    def ask():
        one.before_next_commit(add(one, END, START, delta("b")))

    commits = writing.run(add(one, delta("a")), 0.001, ask, 0.03, add(one, delta("c")), 1)

    assert waits_between(commits) == [at_once(), a_window_later(), a_window_later()]


def test_on_a_busy_loop_a_first_token_waits_for_no_source_if_none_asked(writing, one, simulation):
    waits = []

    async def time_a_commit():
        began, commits = simulation.now, len(simulation.calls)
        one.add(START)
        while len(simulation.calls) == commits:
            simulation.block(0.001)
            await asyncio.sleep(0)
        waits.append(round(simulation.now - began, 3))

    writing.run(0.1, time_a_commit, 0.001, time_a_commit)

    at_the_windows_end, inside_the_window = waits
    assert at_the_windows_end == inside_the_window
