"""Jobs that come round. The workers share a row for each, so that one of them runs it in each period."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.apps import apps
from django.db.models.functions import Now

from plumbing import precompiled
from plumbing.housekeeping import housekeeping

Work = Callable[[], None]


@dataclass(frozen=True)
class PeriodicJob:
    work: Work
    seconds: float
    if_any: precompiled.Rows | None = None

    @property
    def name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"

    @housekeeping()
    def run_if_due(self) -> float:
        """Returns the seconds until it is worth asking again."""
        if self.if_any and not precompiled.exists(self.if_any):
            return self.seconds
        # A project that uses `streams` alone has no table for this, so each of its workers runs the job.
        if apps.is_installed("plumbing") and (wait := self._claim_period()):
            return wait
        self.work()
        return self.seconds

    def _claim_period(self) -> float:
        """Returns 0 if this worker got it, and otherwise the seconds until the next period."""
        runs = apps.get_model("plumbing", "PeriodicRun").objects
        period = timedelta(seconds=self.seconds)
        row = runs.filter(name=self.name)
        # A start far in the future comes from a clock that has since been set back.
        if row.exclude(started_at__range=(Now() - period, Now() + period)).update(started_at=Now()):
            return 0
        run, is_first = runs.annotate(now=Now()).get_or_create(name=self.name)
        if is_first:
            return 0
        left: timedelta = run.started_at + period - run.now
        return max(left.total_seconds(), 0.1)


jobs: dict[str, PeriodicJob] = {}


def periodic(*, seconds: float, if_any: precompiled.Rows | None = None) -> Callable[[Work], Work]:
    """Registers a function. A run that outlasts its period may overlap the next, so that has to be safe.

    Claiming a period is a write. A frequent job gives `if_any`, the rows without which it has nothing to do,
    so that an idle installation only reads.
    """

    def register(work: Work) -> Work:
        job = PeriodicJob(work, seconds, if_any)
        jobs[job.name] = job
        return work

    return register
