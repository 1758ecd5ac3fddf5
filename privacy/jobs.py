from plumbing.jobs.periodic import periodic
from privacy import retention
from privacy.erasure import account
from privacy.export import builder, queue  # noqa: F401 - they register their own jobs


@periodic(seconds=600)
def resume_abandoned_erasures() -> None:
    account.resume_abandoned()


@periodic(seconds=600)
def apply_retention() -> None:
    retention.apply_retention()
