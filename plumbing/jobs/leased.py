"""Jobs that are rows. Each attempt at one has a claim, and can write only while the row still names it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from plumbing.jobs.job import PENDING, Job

J = TypeVar("J", bound=Job)
Work = Callable[[J, QuerySet[J]], None]

LEASE = timedelta(seconds=20)
ATTEMPTS = 3
BACK_OFF = timedelta(seconds=5)  # for each earlier attempt, so that a short outage does not use them all up


class ClaimLost(Exception):
    """Ends an attempt whose job was deleted, begun again, or taken by another worker."""


@dataclass(frozen=True)
class LeasedKind(Generic[J]):
    model: type[J]
    work: Work[J]
    give_up: Callable[[QuerySet[J]], object]
    after_attempt: Callable[[J], object]
    niceness: int
    order: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"

    def due(self) -> QuerySet[J]:
        unheld = Q(lease_expires_at=None) | Q(lease_expires_at__lt=Now())
        return self.model._default_manager.filter(unheld, Q(status=PENDING))

    def claim_next(self) -> J | None:
        """The first job that is due, with its new claim. Of two workers, one gets it."""
        for job in self.due().order_by(*self.order):
            row = self.due().filter(pk=job.pk)
            job.claim = uuid.uuid4()
            if job.attempts >= ATTEMPTS:
                self.give_up(row)
            elif row.update(claim=job.claim, attempts=F("attempts") + 1, lease_expires_at=Now() + LEASE):
                return job
        return None

    def attempt(self, claim: UUID | None) -> None:
        """Does the work in this process, unless the claim is lost already."""
        ours = self._held(claim).filter(Q(status=PENDING))
        if claim and (job := ours.first()):
            try:
                self.work(job, ours)
            except ClaimLost:
                return

    def renew(self, job: J) -> bool:
        """Whether the claim still holds. It does after the work has set a final status, and tidies up."""
        return bool(self._held(job.claim).update(lease_expires_at=Now() + LEASE))

    def release(self, job: J) -> None:
        """Once the attempt is over. A job that is still pending is due again, later if it keeps failing."""
        due = Now() + BACK_OFF * job.attempts if job.attempts else None
        self._held(job.claim).update(lease_expires_at=due)
        self.after_attempt(job)

    def _held(self, claim: UUID | None) -> QuerySet[J]:
        return self.model._default_manager.filter(claim=claim)


kinds: dict[str, LeasedKind[Any]] = {}


def leased(
    model: type[J],
    *,
    give_up: Callable[[QuerySet[J]], object],
    after_attempt: Callable[[J], object] = lambda _: None,
    niceness: int = 0,
    order: tuple[str, ...] = ("created_at",),
) -> Callable[[Work[J]], LeasedKind[J]]:
    """Registers the work for a model's jobs. Each worker runs one of them at a time, in a child process.

    The work gets the job and `ours`, a query that is empty once the claim is lost, and writes through that.
    `give_up` ends a job after its `ATTEMPTS`. Work that keeps its progress may set the count back to 0.
    `after_attempt` runs in the worker when the child is gone, even if it was killed or the row was deleted.
    """

    def register(work: Work[J]) -> LeasedKind[J]:
        kind = LeasedKind(model, work, give_up, after_attempt, niceness, order)
        kinds[kind.name] = kind
        return kind

    return register
