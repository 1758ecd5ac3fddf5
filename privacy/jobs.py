from django.conf import settings

from plumbing.jobs.periodic import periodic
from plumbing.journal import jobs  # noqa: F401 - it registers its own
from privacy import retention
from privacy.backup import schedule
from privacy.cases import job  # noqa: F401 - it registers itself
from privacy.erasure import account, scrub  # noqa: F401 - the first registers its own job
from privacy.export import builder, queue  # noqa: F401 - they register their own jobs


@periodic(seconds=2, if_any=scrub.due)
def scrub_if_due() -> None:
    scrub.scrub_if_due()


@periodic(seconds=600)
def request_routine_scrub() -> None:
    scrub.request_routine_scrub()


@periodic(seconds=600)
def apply_retention() -> None:
    retention.apply_retention()


@periodic(seconds=600)
def queue_backup() -> None:
    if settings.BACKUPS:
        schedule.queue_if_due()
