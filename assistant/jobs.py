from assistant.actions import approvals
from assistant.metering import budgets, failures, usage
from assistant.models import Reservation, Usage
from plumbing.jobs.periodic import periodic
from streams.models import Status, StreamSession


@periodic(seconds=30, if_any=lambda: StreamSession.objects.unfinished().filter(status=Status.WAITING))
def expire_approvals() -> None:
    approvals.expire()


@periodic(seconds=60, if_any=Reservation.objects.all)
def release_orphaned_reservations() -> None:
    budgets.release_orphans()


@periodic(seconds=60, if_any=lambda: Usage.objects.filter(cost=None))
def settle_abandoned_calls() -> None:
    usage.settle_abandoned()


@periodic(seconds=3600)
def forget_old_failures() -> None:
    failures.forget_old()
