import pytest

from streams import actions, leases, log
from streams.batch import encode, pack
from streams.commit import Append, commit
from streams.ending import Ending, end
from streams.errors import StreamError
from streams.models import Status
from tests.streams.engine import START, delta, frames, open_stream, session

ENDINGS = [
    Ending.complete({"finishReason": "stop"}),
    Ending.canceled(),
    Ending.failed(StreamError("c", "Why.")),
]


@pytest.fixture
def stream(ada):
    stream = open_stream(ada)
    leases.claim(1)
    tool = {"type": "tool-input-available", "toolCallId": "c", "toolName": "clock", "input": {}}
    commit([Append(stream, 1, *pack(0, map(encode, [START, delta("So far"), tool])))])
    return stream


@pytest.mark.parametrize("ending", ENDINGS, ids=lambda ending: ending.status)
def test_the_first_ending_closes_open_parts_and_stores_the_fold(stream, ending):
    assert end(stream, ending)
    assert not any(end(stream, another) for another in ENDINGS)

    stored, kinds = session(stream), [frame["type"] for frame in frames(stream)]
    assert (
        [kind for kind in kinds if kind in ("finish", "abort", "error")]
        == kinds[-1:]
        == [ending.frame["type"]]
    )
    assert (stored.status, stored.error, stored.final_length) == (ending.status, ending.error, len(kinds))
    assert [part["state"] for part in stored.message.parts] == ["done", "output-error"]
    fold = log.fold(stream)
    assert (stored.message.parts, stored.message.metadata) == (fold.parts, fold.metadata)


def broken_hook(session, parts):
    session.message.conversation.members.update(pinned=True)
    raise ValueError


def test_a_stream_whose_hook_raises_still_ends_as_failed_with_its_text(stream, configure):
    configure(on_end="tests.streams.test_ending.broken_hook")

    end(stream, ENDINGS[0])

    stored = session(stream)
    assert (stored.status, stored.error["code"], frames(stream)[-1]["type"]) == (
        Status.FAILED,
        "internal",
        "error",
    )
    assert stored.message.parts[0]["text"] == "So far"
    assert not stored.message.conversation.members.get().pinned


def test_a_stop_is_left_to_the_worker_that_holds_the_stream(stream):
    actions.stop(stream)

    assert (session(stream).status, leases.inspect({stream: 1})) == (Status.STREAMING, {stream: True})


def test_a_stop_ends_a_stream_that_no_worker_holds(stream):
    leases.give_back({stream: 1})

    actions.stop(stream)

    assert (session(stream).status, session(stream).message.parts[0]["text"]) == (Status.CANCELED, "So far")
