from plumbing.models import PeriodicRun
from plumbing.privacy_registry import Impersonal, register

register(
    Impersonal(
        model=PeriodicRun,
        reason="The name of each periodic job, and when it last began.",
        stays_behind="The new installation runs each job when it starts.",
    )
)
