import pytest

from streams import actions, log
from streams.bus.notices import Committed, WorkChanged
from streams.log import pausing
from streams.models import Status
from streams.worker import leases
from tests.streams.engine import frames, open_stream, session

QUESTION, ANSWER = {"type": "data-question", "data": "May I?"}, {"type": "data-answer", "data": "Yes."}


@pytest.fixture
def stream(ada):
    stream = open_stream(ada)
    leases.claim_sessions(1)
    return stream


def test_a_pause_fences_the_worker_and_calls_for_attention(stream, ada, notices):
    other = open_stream(ada)

    pausing.pause(stream, [QUESTION], epoch=1)

    stored = session(stream)
    assert (stored.status, stored.epoch, stored.lease_expires_at) == (Status.WAITING, 2, None)
    assert stored.paused_at
    assert stored.message.conversation.members.get().unread
    assert Committed(stream, 1, Status.WAITING, (log.read(stream, 0),)) in notices
    assert (frames(stream), session(other).status) == ([QUESTION], Status.QUEUED)


def test_a_pause_leaves_other_live_streams_alone(stream, ada):
    other = open_stream(ada)
    leases.claim_sessions(1)

    pausing.pause(stream, [QUESTION], epoch=1)

    assert (session(other).status, session(other).epoch) == (Status.STREAMING, 1)


def test_a_stop_that_came_first_ends_the_stream_instead(stream):
    actions.stop(stream)

    pausing.pause(stream, [QUESTION], epoch=1)

    assert (session(stream).status, QUESTION in frames(stream)) == (Status.CANCELED, False)


def test_a_worker_that_was_fenced_cannot_pause(stream):
    leases.give_back({stream: 1})

    pausing.pause(stream, [QUESTION], epoch=1)

    assert (session(stream).status, frames(stream)) == (Status.STREAMING, [])


@pytest.mark.parametrize(("resume", "status"), [(True, Status.STREAMING), (False, Status.WAITING)])
def test_an_answer_is_appended_and_the_last_one_frees_the_stream_for_a_worker(
    stream, ada, notices, resume, status
):
    pausing.pause(stream, [QUESTION], epoch=1)
    other = open_stream(ada)
    notices.clear()

    pausing.append_answer(stream, [ANSWER], resume=resume)

    assert (session(stream).status, session(stream).paused_at is None) == (status, resume)
    assert notices == [Committed(stream, 2, status, (log.read(stream, 1),)), *[WorkChanged()] * resume]
    assert (frames(stream), session(other).status) == ([QUESTION, ANSWER], Status.QUEUED)
