import pytest

from streams import limits
from streams.batch import Batch, encode, pack
from streams.worker.outbox import HEAD_BYTES, Outbox, TooLarge
from tests.streams.engine import START, delta


def taken(outbox):
    return [frame for batch in outbox.take() for frame in batch.frames()]


def test_neighbouring_deltas_of_one_part_are_joined_only_until_they_are_numbered():
    outbox = Outbox()
    for frame in (START, delta("a"), delta("b")):
        outbox.add(frame)
    assert taken(outbox) == [START, delta("ab")]

    outbox.add(delta("c"))

    assert [(batch.seq, batch.frames()) for batch in outbox.take()] == [(2, [delta("c")])]


@pytest.mark.parametrize(
    "other", [{"id": "u"}, {"type": "reasoning-delta"}, {"providerMetadata": {"vendor": {"signature": "s"}}}]
)
def test_deltas_that_differ_in_more_than_their_text_stay_apart(other):
    outbox = Outbox()
    outbox.add(delta("a"))
    outbox.add(delta("b") | other)

    assert taken(outbox) == [delta("a"), delta("b") | other]


def test_a_long_delta_is_split_into_frames_and_batches_within_their_limits():
    outbox, text = Outbox(), "\x01" * 300_000
    outbox.add(delta(text))

    batches = outbox.take()

    assert "".join(frame["delta"] for batch in batches for frame in batch.frames()) == text
    assert max(len(batch.lines) for batch in batches) <= limits.BATCH_BYTES
    assert [batch.seq for batch in batches[1:]] == [batch.end for batch in batches[:-1]]


def test_what_cannot_be_stored_is_replaced_and_a_split_pair_is_rejoined():
    outbox = Outbox()
    for frame in ({"type": "data-x", "data": {"\x00": ["\udc00"]}}, delta("\x00\ud83d"), delta("\ude00")):
        outbox.add(frame)

    assert taken(outbox) == [{"type": "data-x", "data": {"\ufffd": ["\ufffd"]}}, delta("\ufffd😀")]


def test_a_frame_that_is_too_large_is_refused_and_the_earlier_ones_are_kept():
    outbox = Outbox()
    outbox.add(delta("kept"))

    with pytest.raises(TooLarge, match="512 KiB"):
        outbox.add({"type": "data-x", "data": "x" * limits.FRAME_BYTES})
    assert taken(outbox) == [delta("kept")]


@pytest.mark.parametrize(
    ("earlier", "limit"),
    [((limits.STREAM_FRAMES - 1, 0), "250,000 frames"), ((5, limits.STREAM_BYTES - 40), "64 MiB")],
)
def test_a_streams_limits_count_what_earlier_workers_wrote(earlier, limit):
    outbox = Outbox(*earlier)
    outbox.add(START)

    with pytest.raises(TooLarge, match=limit):
        outbox.add(START)


def test_a_batch_can_be_cut_at_any_cursor():
    (batch,) = pack(3, [b'{"n":"\\n"}', b'{"n":4}', b'{"n":5}'])

    assert [batch.since(cursor).frames() for cursor in (0, 3, 5)] == [
        batch.frames(),
        batch.frames(),
        [{"n": 5}],
    ]
    assert batch.since(4) == Batch(4, 2, b'{"n":4}\n{"n":5}')


def test_a_new_outbox_numbers_from_0_and_counts_what_waits_in_it():
    outbox = Outbox()
    for frame in (START, START, delta("abc"), delta("")):
        outbox.add(frame)
    assert outbox.backlog == 2 * len(encode(START)) + 3 + 1

    assert ([batch.seq for batch in outbox.take()], outbox.backlog) == ([0], 0)


def test_an_empty_delta_is_kept_since_it_may_carry_metadata():
    outbox = Outbox()
    outbox.add(signed := delta("") | {"providerMetadata": {"vendor": {"signature": "s"}}})

    assert taken(outbox) == [signed]


@pytest.mark.parametrize(
    ("pieces", "joined"),
    [
        (["a", "b", "cd", "e"], ["abcd", "e"]),
        (["abcdefghi"], ["abcd", "efgh", "i"]),
        (["abc", "de", "fg"], ["abc", "defg"]),
    ],
)
def test_deltas_are_joined_and_split_at_their_limit(monkeypatch, pieces, joined):
    monkeypatch.setattr(limits, "DELTA_CHARACTERS", 4)
    outbox = Outbox()
    for piece in pieces:
        outbox.add(delta(piece))

    assert taken(outbox) == list(map(delta, joined))


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda filler: {"type": "data-x", "data": filler}, limits.FRAME_BYTES),
        (lambda filler: delta("") | {"id": filler}, HEAD_BYTES),
    ],
    ids=["a frame", "a delta without its text"],
)
def test_the_limit_on_one_frame_is_exact(make, limit):
    filler = "x" * (limit - len(encode(make(""))))
    Outbox().add(make(filler))

    with pytest.raises(TooLarge) as refusal:
        Outbox().add(make(filler + "x"))
    assert refusal.value.as_json() == {
        "code": "too_large",
        "message": "The reply was ended at its limit of 512 KiB in one frame.",
    }


@pytest.mark.parametrize("frame", [START, delta("abc")])
def test_the_limit_on_a_streams_bytes_is_exact(monkeypatch, frame):
    def fill(room):
        monkeypatch.setattr(limits, "STREAM_BYTES", room)
        outbox = Outbox()
        for each in (START, START, frame):
            outbox.add(each)

    fill(size := 2 * len(encode(START)) + len(encode(frame)))
    with pytest.raises(TooLarge):
        fill(size - 1)
