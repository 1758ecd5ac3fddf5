"""The quota refuses what a user is about to add. It never ends a reply, so the last one may pass it."""

from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.db.models import Sum
from django.template.defaultfilters import filesizeformat

from conversations.attachments.limits import MIB
from conversations.models import Attachment, StoredBytes
from plumbing.errors import DomainError

NEARLY_FULL_PERCENT = 90


class OverQuota(DomainError):
    def __init__(self, storage: "Storage", size: int) -> None:
        """The sizes are written as on the settings page."""
        quota, used, needed = (
            filesizeformat(each).replace("\xa0", " ") for each in (storage.quota, storage.used, size)
        )
        shortage = f"This needs {needed}." if size > 1 else "There is no room left."
        advice = "Make it smaller" if size > storage.quota else "Delete conversations"
        super().__init__(
            "over_quota",
            f"Your messages and files can take {quota} in all, and you have used {used}. {shortage} "
            f"The text that is read from a file counts too. {advice}, or ask an administrator for more room.",
        )


@dataclass(frozen=True)
class Storage:
    """In bytes."""

    text: int
    files: int

    @property
    def quota(self) -> int:
        return int(settings.STORAGE_MIB_PER_USER * MIB)

    @property
    def used(self) -> int:
        return self.text + self.files

    @property
    def is_nearly_full(self) -> bool:
        return 100 * self.used >= NEARLY_FULL_PERCENT * self.quota

    def has_room_for(self, size: int) -> bool:
        return self.used + size <= self.quota


def storage_of(user: UUID) -> Storage:
    files = Attachment.objects.filter(user=user).values("file", "size").distinct()
    return Storage(_at_most(user).text, files.aggregate(total=Sum("size", default=0))["total"])


def require_room(user: UUID, size: int = 1) -> None:
    """It reads only the running totals, unless those say that there is no room."""
    if not (_at_most(user).has_room_for(size) or (storage := storage_of(user)).has_room_for(size)):
        raise OverQuota(storage, size)


def _at_most(user: UUID) -> Storage:
    """The totals count a file for each message that has it, although an edit's copy takes no more room."""
    rows = list(StoredBytes.objects.filter(user=user).values_list("text_bytes", "file_bytes"))
    return Storage(sum(text for text, _ in rows), sum(files for _, files in rows))
