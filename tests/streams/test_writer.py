from streams import limits, writer
from streams.commit import Outcome, commit
from tests.streams.engine import START, delta, ended, open_stream, text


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
