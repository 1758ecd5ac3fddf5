import pytest
from django.db import transaction

from conversations.actions import destroy_conversation
from conversations.models import Message
from streams import log
from streams.batch import encode
from streams.log import housekeeping
from streams.log.ending import Ending, end
from streams.worker import leases
from streams.worker.commit import Outcome, commit
from tests.harness.waiting import PATIENCE
from tests.streams.engine import append, delta, open_stream, session, text
from tests.streams.locks import blocked, elsewhere, holding


@pytest.fixture
def streams(ada):
    opened = [open_stream(ada) for _ in range(3)]
    leases.claim_sessions(3)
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


def test_a_commit_is_one_statement(streams, django_assert_max_num_queries):
    with django_assert_max_num_queries(1):
        assert commit([append(stream, "wörd") for stream in streams]) == [Outcome.COMMITTED] * 3

    assert [(text(stream), log.size(stream)) for stream in streams] == [
        ("wörd", len(encode(delta("wörd"))))
    ] * 3


def test_finding_out_who_was_fenced_reads_only_the_commits_own_sessions(
    streams, django_assert_max_num_queries
):
    with django_assert_max_num_queries(2) as queries:
        commit([append(streams[0], "word", epoch=0)])

    assert streams[0].hex in queries[1]["sql"]


def test_a_worker_that_was_taken_over_adds_nothing(streams):
    leases.give_back({streams[0]: 1})
    leases.claim_sessions(1)

    assert commit([append(streams[0], "stale")]) == [Outcome.FENCED]
    assert commit([append(streams[0], "fresh", epoch=3)]) == [Outcome.COMMITTED]
    assert [text(stream) for stream in streams] == ["fresh", "", ""]


@pytest.mark.postgres
def test_a_locked_session_does_not_hold_the_others_up(transactional_db, streams):
    leases.give_back({streams[1]: 1})

    with holding(streams[0]):
        outcomes = elsewhere(commit, [append(stream, "word") for stream in streams]).result(PATIENCE)
    again = commit([append(streams[2], "word")])

    assert outcomes + again == [Outcome.BUSY, Outcome.FENCED, Outcome.COMMITTED, Outcome.COMMITTED]
    assert [text(stream) for stream in streams] == ["", "", "word"]


@pytest.mark.postgres
def test_deleting_a_conversation_waits_for_the_compaction_of_its_log(transactional_db, streams):
    stream = streams[0]
    for seq in range(3):
        commit([append(stream, "word", seq)])
    end(stream, Ending.complete({}))

    with transaction.atomic():
        housekeeping.compact_logs()
        deletion = blocked(destroy_conversation, session(stream).message.conversation_id)

    deletion.result()
    assert text(stream) == ""
