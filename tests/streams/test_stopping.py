import pytest
from django.db import transaction

from conversations.models import Conversation, Message
from streams import actions, log
from streams.bus.notices import WorkChanged
from streams.models import FrameBatch, Status, StreamSession
from streams.worker import leases
from streams.worker.commit import commit
from tests.harness.waiting import PATIENCE
from tests.streams.engine import append, open_child, open_stream, session, text
from tests.streams.locks import blocked, elsewhere, holding


@pytest.fixture
def stream(ada):
    stream = open_stream(ada)
    leases.claim_sessions(1)
    commit([append(stream, "So far")])
    return stream


def only(stream):
    return StreamSession.objects.filter(pk=stream)


def test_a_stop_is_left_to_the_worker_that_holds_the_stream(stream, ada, notices):
    bystander = open_stream(ada)
    notices.clear()

    actions.stop(stream)

    assert leases.inspect({stream: 1, bystander: 0}) == {stream: True, bystander: False}
    assert notices == [WorkChanged()]


def test_a_stop_ends_a_stream_that_no_worker_holds(stream):
    leases.give_back({stream: 1})

    actions.stop(stream)

    assert (session(stream).status, text(stream)) == (Status.CANCELED, "So far")


def test_a_stop_after_the_ending_changes_nothing(stream):
    actions.fence(only(stream))

    actions.stop(stream)

    assert not session(stream).stop_requested


def test_anyone_carries_out_a_stop_once_its_workers_lease_is_gone(stream, ada, django_assert_max_num_queries):
    actions.stop(stream)
    bystander = open_stream(ada)
    with django_assert_max_num_queries(1):
        actions.stop_abandoned()

    leases.give_back({stream: 1})
    actions.stop_abandoned()

    assert (session(stream).status, session(bystander).status) == (Status.CANCELED, Status.QUEUED)
    with django_assert_max_num_queries(1):
        actions.stop_abandoned()


@pytest.mark.parametrize("fence", [actions.fence, actions.before_deleting])
def test_fencing_ends_the_streams_whoever_holds_them(stream, ada, fence):
    bystander = open_stream(ada)

    fence(only(stream))

    assert (session(stream).status, session(bystander).status) == (Status.CANCELED, Status.QUEUED)


def test_fencing_does_not_read_a_log_that_has_ended(stream, django_assert_max_num_queries):
    actions.fence(only(stream))

    with django_assert_max_num_queries(1):
        actions.fence(only(stream))


@pytest.mark.parametrize(
    "on", [pytest.param(on, marks=getattr(pytest.mark, on)) for on in ("sqlite", "postgres")]
)
def test_a_logs_length_is_its_own_and_outlives_its_rows(stream, ada, on):
    commit([append(stream, ", so good", 1)])
    assert (log.length(stream), log.length(open_stream(ada))) == (2, 0)
    actions.fence(only(stream))
    length = log.length(stream)

    FrameBatch.objects.all().delete()

    assert log.length(stream) == length


def test_sessions_are_locked_in_id_order(ada):
    streams = [open_stream(ada) for _ in range(3)]

    assert StreamSession.objects.order_by("-pk").locked().ids() == sorted(streams)


@pytest.mark.postgres
def test_a_stop_takes_the_projects_lock(transactional_db, stream):
    with transaction.atomic():
        Conversation.objects.select_for_update().get()
        stopped = blocked(actions.stop, stream)

    stopped.result()
    assert session(stream).stop_requested


@pytest.mark.postgres
@pytest.mark.parametrize("generation", range(3))
def test_a_deletion_waits_for_whoever_has_an_ended_session_of_the_family(
    transactional_db, stream, ada, generation
):
    family = [stream, child := open_child(ada, stream), open_child(ada, child)]
    actions.fence(only(stream))

    with holding(family[generation]):
        prepared = blocked(transaction.atomic(actions.before_deleting), only(stream))

    prepared.result()


@pytest.mark.postgres
def test_a_lock_is_on_the_session_alone_and_lets_rows_refer_to_it(transactional_db, stream, ada):
    with transaction.atomic():
        StreamSession.objects.select_related("message").locked().get()

        elsewhere(open_child, ada, stream).result(PATIENCE)
        moved = elsewhere(Message.objects.filter(pk=stream).update, position=2).result(PATIENCE)

    assert moved == 1
