"""Stored summaries. Each is its authors' words, so it is withheld and erased along with theirs."""

from collections.abc import Collection
from uuid import UUID

from rest_framework.exceptions import NotFound

from accounts.models import User
from conversations import access
from conversations.models import Summary


def latest(conversation: UUID, branch: Collection[UUID]) -> Summary | None:
    """The one that covers the most of this branch, and may be used."""
    found = Summary.objects.filter(conversation=conversation).order_by("-last__position", "-steps")
    on_branch = set(branch)
    for pk, last, authors in found.values_list("pk", "last", "authors"):
        if last in on_branch and not _is_withheld(authors):
            return found.select_related("last").defer("last__parts", "last__text_key").filter(pk=pk).first()
    return None


def made_for(user: User, reply: UUID) -> Summary:
    summary = Summary.objects.filter(reply=access.visible_message(user, reply)).order_by("created_at").last()
    if summary is None or _is_withheld(summary.authors):
        raise NotFound("This reply has no summary, or no longer has.")
    return summary


def _is_withheld(authors: list[str]) -> bool:
    return User.objects.filter(pk__in=authors, restricted=True).exists()
