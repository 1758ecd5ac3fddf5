import asyncio
import threading

from streams import limits, writer
from streams.commit import Outcome, commit
from tests.harness.waiting import PATIENCE
from tests.streams.engine import START, delta, ended, open_stream, text, until


def test_a_backlog_of_several_batches_has_no_gap_when_a_lock_turns_one_away(engine, ada, monkeypatch):
    said = "".join(letter * limits.BATCH_BYTES for letter in "abc")
    offered = []

    def locked_every_other_time(appends):
        offered.extend(each.batch for each in appends)
        return [Outcome.BUSY] if len(offered) % 2 else commit(appends)

    async def script(pump):
        await pump.emit(START)
        await pump.emit(delta(said))

    monkeypatch.setattr(writer, "commit", locked_every_other_time)
    stream = open_stream(ada, script)

    assert ended(stream).status == "complete"
    assert text(stream) == said
    assert len(offered) >= 6
    assert offered[::2] == offered[1::2]


def test_a_source_is_still_read_while_a_commit_hangs(engine, ada, monkeypatch):
    hanging, thawed = threading.Event(), threading.Event()

    def frozen(appends):
        hanging.set()
        assert thawed.wait(PATIENCE)
        return commit(appends)

    async def script(pump):
        await pump.emit(START)
        await pump.emit(delta("So far"))
        await until(hanging)
        for _ in range(2):
            wanted = asyncio.Event()
            assert pump.before_next_commit(wanted.set)
            await wanted.wait()
        thawed.set()

    monkeypatch.setattr(writer, "commit", frozen)

    assert ended(open_stream(ada, script)).status == "complete"
