from datetime import timedelta
from uuid import UUID

import pytest
from django.db import IntegrityError
from django.utils import timezone

from streams import actions, log
from streams.bus.notices import WorkChanged
from streams.log.ending import Ending, end
from streams.models import Status, StreamSession
from streams.worker import leases, queue
from streams.worker.commit import commit
from tests.harness.waiting import PATIENCE
from tests.streams.engine import append, open_child, open_stream, session
from tests.streams.locks import elsewhere, holding


def claimed(count=10, **options):
    return {claim.stream for claim in leases.claim_sessions(count, **options)}


def expire(*streams, **fields):
    StreamSession.objects.filter(pk__in=streams).update(
        lease_expires_at=timezone.now() - timedelta(1), **fields
    )


def test_a_held_session_cannot_be_claimed_until_its_lease_runs_out(ada):
    stream = open_stream(ada)
    assert [claimed(), claimed(), queue.has_work()] == [{stream}, set(), False]

    expire(stream)

    assert queue.has_work()
    assert [(claim.epoch, claim.lost_leases) for claim in leases.claim_sessions(1)] == [(2, 1)]


def test_a_handover_and_an_outage_do_not_count_against_a_session(ada):
    stream = open_stream(ada)
    claimed()
    leases.give_back({stream: 1})
    assert claimed() == {stream}
    expire(stream)
    assert claimed(blame=False) == {stream}

    assert session(stream).lost_leases == 0


def test_a_worker_does_not_take_over_from_itself(ada):
    stream = open_stream(ada)
    claimed()
    expire(stream)

    assert claimed(skip=[stream]) == set()


def test_a_fenced_worker_can_neither_renew_nor_give_back_nor_end(ada):
    stream = open_stream(ada)
    claimed()
    expire(stream)
    claimed()
    before = StreamSession.objects.values().get()

    leases.renew({stream: 1}, 10)
    leases.give_back({stream: 1})

    assert not end(stream, Ending.canceled(), epoch=1)
    assert leases.inspect({stream: 1}) == {}
    assert StreamSession.objects.values().get() == before


def test_a_heartbeat_renews_the_lease_and_counts_the_time_run(ada):
    stream = open_stream(ada)
    claimed()
    expire(stream)

    leases.renew({stream: 1}, 2.5)

    assert (claimed(), session(stream).seconds_run) == (set(), 2.5)


def test_a_lane_runs_in_order_and_a_stopped_session_leaves_it_at_once(ada):
    first, second, third, fourth = (open_stream(ada, lane="one") for _ in range(4))
    assert claimed() == {first}

    actions.stop(second)
    assert (session(second).status, claimed()) == (Status.CANCELED, set())

    end(first, Ending.complete({}))
    assert claimed() == {third}
    assert session(fourth).status == Status.QUEUED


def test_the_database_allows_one_started_session_in_a_lane(ada):
    for _ in range(2):
        open_stream(ada, lane="one")

    with pytest.raises(IntegrityError):
        StreamSession.objects.update(started_at=timezone.now())


def test_a_waiting_session_holds_its_lane_but_no_worker_and_can_be_stopped(ada):
    waiting, behind = (open_stream(ada, lane="one") for _ in range(2))
    StreamSession.objects.filter(pk=waiting).update(status=Status.WAITING, started_at=timezone.now())
    assert claimed() == set()

    actions.stop(waiting)

    assert (session(waiting).status, claimed()) == (Status.CANCELED, {behind})


def test_a_busy_user_does_not_starve_another(ada, bob):
    busy = [open_stream(ada) for _ in range(4)]
    assert claimed(1) == {busy[0]}
    latecomer = open_stream(bob)

    assert [claimed(1), claimed(1)] == [{latecomer}, {busy[1]}]


def test_a_takeover_comes_before_new_work(ada, bob):
    interrupted = open_stream(ada)
    claimed()
    open_stream(bob)
    expire(interrupted)

    assert claimed(1) == {interrupted}


def test_a_worker_takes_at_most_one_session_on_its_last_attempt(ada):
    suspects = {open_stream(ada) for _ in range(3)}
    claimed()
    expire(*suspects, lost_leases=1)
    innocent = open_stream(ada)

    first = claimed()

    assert (innocent in first, len(first & suspects)) == (True, 1)
    assert claimed(last_attempt=False) == set()


def test_the_oldest_suspect_goes_first_and_counts_towards_what_was_asked_for(ada):
    younger, older = open_stream(ada), open_stream(ada)
    claimed()
    expire(younger, lost_leases=1)
    expire(older, lost_leases=1, created_at=timezone.now() - timedelta(1))
    open_stream(ada)

    assert [(claim.stream, claim.is_last_attempt) for claim in leases.claim_sessions(1)] == [(older, True)]
    assert [claim.is_last_attempt for claim in leases.claim_sessions(5, last_attempt=False)] == [False]


def test_a_suspect_that_was_stopped_is_no_risk_since_it_will_not_run(ada):
    stream = open_stream(ada)
    claimed()
    expire(stream, lost_leases=1, stop_requested=True)

    assert claimed(last_attempt=False) == {stream}


def test_a_claim_says_where_the_last_worker_left_off(ada):
    stream = open_stream(ada)
    StreamSession.objects.update(created_at=timezone.now() - timedelta(seconds=1000))
    (first,) = leases.claim_sessions(1)
    started_at = session(stream).started_at
    commit([append(stream, "word")])
    expire(stream, seconds_run=7, stop_requested=True)

    (second,) = leases.claim_sessions(1)

    waited = (started_at - session(stream).created_at).total_seconds()
    assert first == leases.Claim(stream, 1, 0, 0, 0, 0, False, seconds_queued=waited, lease_ran_out=False)
    assert second == leases.Claim(stream, 2, 1, log.size(stream), 1, 7, True, lease_ran_out=True)
    assert (session(stream).started_at, session(stream).status) == (started_at, Status.STREAMING)


def test_a_lease_lasts_as_long_as_it_is_set_to(ada, configure):
    configure(lease_seconds=1000)
    stream = open_stream(ada)

    claimed()

    assert round((session(stream).lease_expires_at - session(stream).started_at).total_seconds(), -2) == 1000


def test_one_round_claims_a_bounded_number(ada, monkeypatch):
    monkeypatch.setattr(leases, "CLAIMS_AT_ONCE", 2)
    for _ in range(3):
        open_stream(ada)

    assert [len(claimed()), len(claimed())] == [2, 1]


def test_a_worker_for_one_stream_takes_only_that_and_its_unfinished_descendants(ada):
    stranger, parent = open_stream(ada), open_stream(ada)
    child = open_child(ada, parent)
    grandchild = open_child(ada, child)
    open_child(ada, stranger)
    end(finished := open_child(ada, parent), Ending.canceled())

    assert finished not in queue.family(parent)
    assert claimed(only=parent) == {parent, child, grandchild}


def test_a_child_comes_before_new_work(ada, bob):
    parent = open_stream(ada)
    claimed()
    open_stream(bob)
    child = open_child(ada, parent)

    assert claimed(1) == {child}


def test_users_take_turns_and_their_ended_or_waiting_streams_do_not_count(ada, bob, eve):
    def queued(user, minutes_ago):
        stream = open_stream(user)
        sessions = StreamSession.objects.filter(pk=stream)
        sessions.update(created_at=timezone.now() - timedelta(minutes=minutes_ago))
        return stream

    StreamSession.objects.filter(pk=open_stream(ada)).update(status=Status.WAITING)
    for user in (eve, eve, bob):
        open_stream(user)
    claimed()
    eves, bobs = queued(eve, 9), queued(bob, 3)
    third, second, first = (queued(ada, minutes) for minutes in (1, 2, 4))

    assert queue.fairest(queue.claimable(), 9) == [first, bobs, second, eves, third]


@pytest.mark.parametrize("older", [0, 1])
def test_among_users_with_equal_turns_the_oldest_session_goes_first(ada, bob, older):
    streams = open_stream(ada), open_stream(bob)
    StreamSession.objects.filter(pk=streams[older]).update(created_at=timezone.now() - timedelta(1))

    assert claimed(1) == {streams[older]}


def test_a_first_claim_does_not_measure_the_empty_log(ada, monkeypatch):
    monkeypatch.delattr(log, "size")
    open_stream(ada)

    assert [claim.size for claim in leases.claim_sessions(1)] == [0]


def test_of_two_sessions_of_one_age_a_lane_starts_only_the_one_with_the_lower_id(ada):
    twins = [open_stream(ada, lane="one") for _ in range(2)]
    StreamSession.objects.update(created_at=timezone.now())

    assert claimed() == {min(twins)}


def test_a_lane_goes_by_age_and_not_by_id(ada):
    lower, higher = sorted(open_stream(ada, lane="one") for _ in range(2))
    StreamSession.objects.filter(pk=higher).update(created_at=session(lower).created_at - timedelta(1))

    assert claimed() == {higher}


def test_a_session_that_started_keeps_its_lane_from_an_older_one_that_committed_late(ada):
    started = open_stream(ada, lane="one")
    claimed()
    late = open_stream(ada, lane="one")
    StreamSession.objects.filter(pk=late).update(created_at=timezone.now() - timedelta(1))
    assert claimed() == set()

    expire(started)

    assert claimed() == {started}


def test_a_session_that_another_worker_took_after_it_was_chosen_is_left_to_it(ada, monkeypatch):
    taken, free, _ = (open_stream(ada) for _ in range(3))

    def beaten_to_it(*_):
        StreamSession.objects.filter(pk=taken).update(lease_expires_at=timezone.now() + timedelta(1))
        return [taken, free]

    monkeypatch.setattr(queue, "fairest", beaten_to_it)

    assert claimed() == {free}


def test_heartbeats_add_up_and_touch_only_what_is_held(ada):
    held, other = open_stream(ada), open_stream(ada)
    claimed()

    leases.renew({held: 1}, 2)
    leases.renew({held: 1}, 3)

    assert (session(held).seconds_run, session(other).seconds_run) == (5, 0)
    assert leases.inspect({held: 1}) == {held: False}


def test_giving_back_fences_the_worker_and_wakes_the_others(ada, notices):
    stream = open_stream(ada)
    claimed()
    notices.clear()

    leases.give_back({stream: 1})

    assert (session(stream).epoch, notices) == (2, [WorkChanged()])


def test_a_parents_worker_learns_which_children_are_unfinished(ada):
    running, finished, _ = (open_stream(ada) for _ in range(3))
    end(finished, Ending.canceled())

    assert leases.unfinished_among([running, finished, UUID(int=0)]) == {running}


def test_an_idle_process_asks_one_question_for_work_and_one_for_stops(ada, django_assert_max_num_queries):
    end(open_stream(ada), Ending.canceled())

    with django_assert_max_num_queries(2):
        assert not queue.has_work()
        actions.stop_abandoned()


def test_claiming_opens_no_transaction_when_there_is_nothing_to_take(db, django_assert_max_num_queries):
    with django_assert_max_num_queries(2):
        assert claimed() == set()


@pytest.mark.postgres
def test_a_locked_session_holds_up_neither_claims_nor_heartbeats(transactional_db, ada):
    locked, other = open_stream(ada), open_stream(ada)
    with holding(locked):
        assert elsewhere(claimed).result(PATIENCE) == {other}
    claimed()

    with holding(locked):
        elsewhere(leases.renew, {locked: 1, other: 1}, 2).result(PATIENCE)

    assert (session(locked).seconds_run, session(other).seconds_run) == (0, 2)
