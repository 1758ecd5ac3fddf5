"""How far an erasure has come, read from what is really left."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from conversations.models import Message
from privacy.models import Erasure


@dataclass(frozen=True)
class Step:
    label: str
    done_at: datetime | None
    is_current: bool = False
    percent: int | None = None
    note: str = ""


def steps_of(erasure: Erasure) -> list[Step]:
    """A receipt that has no scrub has one time for all the later steps."""
    scrub, finished = erasure.scrub, erasure.finished_at
    removed = scrub.requested_at if scrub else finished
    purged = scrub.index_purged_at if scrub else finished
    obstacle = scrub.get_obstacle_display() if scrub else ""
    return [
        Step(_("Account closed, and its data hidden from everyone"), erasure.started_at),
        Step(
            _("Messages, files and records deleted"),
            removed,
            not removed,
            None if removed else _percent(erasure),
        ),
        Step(_("Words cleared from the search index"), purged, bool(removed and not purged), note=obstacle),
        Step(
            _("Remaining traces cleared from the database"),
            finished,
            bool(purged and not finished),
            note=obstacle,
        ),
    ]


def _percent(erasure: Erasure) -> int:
    """Messages are the bulk of the work."""
    total = erasure.counts.get("messages", 0)
    left = Message.with_tasks.filter(author=erasure.pk).count()
    return 99 * max(total - left, 0) // total if total else 0
