from conversations import removal  # noqa: F401 - it registers its own job
from conversations.attachments import discarding, recognition  # noqa: F401 - it registers its own job
from conversations.imports import attempt, queue  # noqa: F401 - they register their own jobs
from conversations.models import DiscardedFile
from conversations.search import upkeep
from plumbing.jobs.periodic import periodic


@periodic(seconds=60, if_any=DiscardedFile.objects.all)
def delete_discarded_files() -> None:
    discarding.delete_discarded()


@periodic(seconds=600)
def purge_search_indexes() -> None:
    upkeep.purge_indexes()
