import tracemalloc
import uuid

from streams import limits
from streams.batch import Batch
from streams.readers.cache import BatchCache

STREAM = uuid.uuid4()


def test_the_oldest_batches_go_when_there_are_too_many_frames():
    cache, half = BatchCache(), limits.CACHE_FRAMES // 2
    for seq in (0, half, half, 2 * half):
        cache.put(STREAM, Batch(seq, half, b"{}"))

    assert [bool(cache.get(STREAM, seq)) for seq in (0, half, 2 * half)] == [False, True, True]


def test_the_bound_in_bytes_covers_what_is_really_allocated(monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", limits.MIB)
    tracemalloc.start()
    cache = BatchCache()
    for seq in range(20_000):
        cache.put(STREAM, Batch(seq, 1, bytes(50)))
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert limits.MIB / 2 < allocated <= limits.MIB


def test_batches_expire(monkeypatch):
    cache = BatchCache()
    monkeypatch.setattr(limits, "CACHE_SECONDS", 0)
    cache.put(STREAM, Batch(0, 1, b"{}"))
    monkeypatch.setattr(limits, "CACHE_SECONDS", 60)
    cache.put(STREAM, young := Batch(1, 1, b"{}"))

    cache.expire()

    assert (cache.get(STREAM, 0), cache.get(STREAM, 1), cache.frames) == (None, young, 1)
