from plumbing.jobs.periodic import periodic
from streams.log import housekeeping
from streams.models import StreamSession


@periodic(
    seconds=20,
    if_any=lambda: StreamSession.objects.filter(log=StreamSession.Log.RAW, ended_at__isnull=False),
)
def compact_logs() -> None:
    housekeeping.compact_logs()


@periodic(seconds=600)
def prune_logs() -> None:
    housekeeping.prune_logs()
