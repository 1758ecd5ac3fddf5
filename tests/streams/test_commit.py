import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from conversations.actions import destroy_conversation
from conversations.models import Message
from streams import housekeeping, leases
from streams.batch import encode, pack
from streams.commit import Append, Outcome, commit
from streams.ending import Ending, end
from streams.models import StreamSession
from tests.harness.waiting import eventually
from tests.streams.engine import delta, open_stream, session, text

pytestmark = pytest.mark.django_db(transaction=True)


def append(stream, word, seq=0, epoch=1):
    return Append(stream, epoch, *pack(seq, [encode(delta(word))]))


@pytest.fixture
def streams(ada):
    opened = [open_stream(ada) for _ in range(3)]
    leases.claim(3)
    return opened


def test_a_deleted_or_fenced_stream_adds_nothing_and_does_not_fail_the_others(streams):
    deleted, fenced, healthy = streams
    Message.objects.filter(pk=deleted).delete()
    leases.give_back({fenced: 1})

    outcomes = commit([append(stream, "word") for stream in streams])

    assert outcomes == [Outcome.FENCED, Outcome.FENCED, Outcome.COMMITTED]
    assert [text(stream) for stream in (deleted, fenced, healthy)] == ["", "", "word"]


def test_a_commit_of_unknown_outcome_can_be_repeated_either_way(streams):
    went_through, did_not, _ = streams
    commit([append(went_through, "once")])

    outcomes = commit([append(stream, "once") for stream in (went_through, did_not)])

    assert outcomes == [Outcome.COMMITTED] * 2
    assert text(went_through) == text(did_not) == "once"


@pytest.mark.postgres
def test_a_locked_session_does_not_hold_the_others_up(streams):
    outcomes = []

    def commit_elsewhere():
        outcomes.extend(commit([append(stream, "word") for stream in streams]))
        connection.close()

    with transaction.atomic():
        StreamSession.objects.locked().get(pk=streams[0])
        (thread := threading.Thread(target=commit_elsewhere)).start()
        thread.join(30)

    assert outcomes == [Outcome.BUSY, Outcome.COMMITTED, Outcome.COMMITTED]


@pytest.mark.postgres
def test_deleting_a_conversation_waits_for_the_compaction_of_its_log(streams):
    stream = streams[0]
    for seq in range(3):
        commit([append(stream, "word", seq)])
    end(stream, Ending.complete({}))

    def delete_elsewhere():
        with contextlib.closing(connection):
            destroy_conversation(session(stream).message.conversation_id)

    def someone_waits_for_a_lock():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        housekeeping.compact_logs()
        deletion = pool.submit(delete_elsewhere)
        eventually(someone_waits_for_a_lock)

    deletion.result()
    assert text(stream) == ""
