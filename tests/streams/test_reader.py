import itertools
import random
from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Message
from streams import limits, log
from streams.batch import encode, pack
from streams.bus.notices import Committed
from streams.errors import BadCursor, Gone, NoSuchStream
from streams.log import housekeeping
from streams.log.ending import Ending, end
from streams.models import FrameBatch, Status, StreamSession
from streams.readers import hub, reader
from streams.worker import leases
from streams.worker.commit import Append, commit
from tests.harness.quick import seeds
from tests.harness.waiting import PATIENCE, eventually
from tests.streams.engine import Engine, delta, frames, open_stream


@pytest.fixture
def viewers(transactional_db, configure):
    """A process with no worker, so the test writes the log and decides which notices arrive."""
    with Engine(worker=False) as engine:
        yield engine


@pytest.fixture
def stream(viewers, ada):
    stream = open_stream(ada)
    leases.claim_sessions(1)
    return stream


def write(stream, *texts):
    seq = log.states([stream])[stream].length
    batches = tuple(pack(seq, (encode(delta(text)) for text in texts)))
    for batch in batches:
        commit([Append(stream, 1, batch)])
    return Committed(stream, batches[-1].end, Status.STREAMING, batches)


@pytest.mark.parametrize("seed", seeds(12))
def test_readers_get_the_log_exactly_whatever_happens_to_the_notices(viewers, ada, stream, seed, monkeypatch):
    chance, numbers = random.Random(seed), itertools.count()
    monkeypatch.setattr(limits, "CACHE_FRAMES", chance.choice([0, 5, 1000]))
    monkeypatch.setattr(limits, "BATCH_BYTES", chance.choice([60, 300, 10_000]))
    in_transit, readers = [], []
    for _ in range(30):
        notice = write(stream, *(str(next(numbers)) for _ in range(chance.randint(1, 5))))
        bare = Committed(stream, notice.length, notice.status)
        in_transit += chance.choice([[], [notice], [notice, notice], [bare]])
        chance.shuffle(in_transit)
        while in_transit and chance.random() < 0.6:
            viewers.loop.call_soon_threadsafe(viewers.runtime.hub.committed, in_transit.pop())
        if chance.random() < 0.5:
            readers.append((cursor := chance.randint(0, notice.length), viewers.read(ada, stream, cursor)))
    end(stream, Ending.complete({}))
    for late in in_transit:
        viewers.loop.call_soon_threadsafe(viewers.runtime.hub.committed, late)
    housekeeping.compact_logs()

    whole = frames(stream)
    assert readers
    for cursor, reading in readers:
        assert reading.result(PATIENCE) == (whole[cursor:], log.State(len(whole), Status.COMPLETE))


def test_polling_alone_brings_new_frames_with_one_read_for_all_readers(viewers, ada, stream, monkeypatch):
    write(stream, "a")
    seen = [[] for _ in range(20)]
    readings = [viewers.read(ada, stream, into=each) for each in seen]
    eventually(lambda: all(seen))
    reads, real_read = [], log.read
    monkeypatch.setattr(hub.log, "read", lambda *where: reads.append(where) or real_read(*where))

    write(stream, "b")

    eventually(lambda: all(each == [delta("a"), delta("b")] for each in seen))
    assert reads == [(stream, 1)]
    end(stream, Ending.canceled())
    assert {reading.result(PATIENCE)[1].status for reading in readings} == {Status.CANCELED}


def test_a_cursor_past_the_end_and_an_outsider_are_refused(viewers, ada, eve, stream):
    write(stream, "a")

    with pytest.raises(BadCursor):
        viewers.read(ada, stream, 2).result(PATIENCE)
    with pytest.raises(NoSuchStream):
        viewers.read(eve, stream).result(PATIENCE)


def test_a_reader_learns_that_its_stream_was_deleted(viewers, ada, stream):
    write(stream, "a")
    reading = viewers.read(ada, stream, into=(seen := []))
    eventually(lambda: seen)

    Message.objects.all().delete()

    with pytest.raises(NoSuchStream):
        reading.result(PATIENCE)


def prune(stream, hours):
    StreamSession.objects.filter(pk=stream).update(ended_at=timezone.now() - timedelta(hours=hours))
    housekeeping.prune_logs()


def test_a_finished_log_is_merged_and_compressed_and_reads_the_same(viewers, ada, stream):
    for number in range(50):
        write(stream, f"word {number}")
    housekeeping.compact_logs()
    assert FrameBatch.objects.count() == 50
    end(stream, Ending.complete({}))
    whole = frames(stream)

    housekeeping.compact_logs()

    row = FrameBatch.objects.get()
    assert len(row.data) < row.size / 4
    assert [viewers.read(ada, stream, cursor).result(PATIENCE)[0] for cursor in (0, 17)] == [
        whole,
        whole[17:],
    ]


def test_a_log_is_kept_for_a_day_and_then_its_cursors_are_gone(viewers, ada, stream):
    write(stream, "a")
    end(stream, Ending.complete({}))
    prune(stream, hours=23)
    length = len(viewers.read(ada, stream).result(PATIENCE)[0])

    prune(stream, hours=25)

    assert not FrameBatch.objects.exists()
    with pytest.raises(Gone):
        viewers.read(ada, stream, length - 1).result(PATIENCE)
    assert viewers.read(ada, stream, length).result(PATIENCE)[1].status == Status.COMPLETE


def test_a_log_that_is_pruned_under_a_slow_reader_is_gone_and_not_ended(viewers, ada, stream):
    write(stream, *["x" * 200_000] * 3)
    end(stream, Ending.complete({}))
    slow = reader.read(viewers.runtime.hub, ada.pk, stream, 0)

    async def step():
        return await anext(slow)

    viewers.submit(step()).result(PATIENCE)
    prune(stream, hours=25)

    with pytest.raises(Gone):
        viewers.submit(step()).result(PATIENCE)
