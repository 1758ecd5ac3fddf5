from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from streams import actions, leases, queue
from streams.ending import Ending, end
from streams.models import Status, StreamSession
from tests.streams.engine import open_stream, session


def claimed(count=10, **options):
    return {claim.stream for claim in leases.claim(count, **options)}


def expire(*streams, **fields):
    StreamSession.objects.filter(pk__in=streams).update(
        lease_expires_at=timezone.now() - timedelta(1), **fields
    )


def test_a_held_session_cannot_be_claimed_until_its_lease_runs_out(ada):
    stream = open_stream(ada)
    assert [claimed(), claimed(), queue.has_work()] == [{stream}, set(), False]

    expire(stream)

    assert queue.has_work()
    assert [(claim.epoch, claim.lost_leases) for claim in leases.claim(1)] == [(2, 1)]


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
