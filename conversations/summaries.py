"""Stored summaries. Each is its authors' words, so it is withheld and erased along with theirs."""

from collections.abc import Collection
from uuid import UUID

from accounts import restriction
from accounts.models import User
from conversations import access, tree
from conversations.models import Message, Summary
from conversations.sources.resolving import prompt_reader, unreadable
from plumbing.errors import NotFound


def since_latest(reply: Message) -> tuple[Summary | None, list[UUID]]:
    """The usable summary that covers most of a reply's branch, and the branch from where that leaves off."""
    usable = _usable(reply)
    branch = [reply.pk] if reply.caller_id else tree.branch_to(reply, back_to=usable)
    if reply.pk in usable:  # it has summarised its own steps, and still needs its question
        last, branch = reply.pk, branch[-2:]
    elif not branch or (last := branch[0]) not in usable:
        return None, branch
    found = Summary.objects.select_related("last").defer("last__parts", "last__text_key")
    if summary := found.filter(pk=usable[last]).first():
        return summary, branch
    return since_latest(reply)  # it was erased meanwhile


def _usable(reply: Message) -> dict[UUID, UUID]:
    """For each message in which any ends, the one that covers most of its steps."""
    stored = list(Summary.objects.filter(conversation=reply.conversation_id).order_by("steps").defer("text"))
    restricted = _restricted({author for each in stored for author in each.authors})
    sources = {source for each in stored for source in each.drew_on}
    barred = unreadable(sources, prompt_reader(reply)) if sources else set()
    return {
        each.last_id: each.pk
        for each in stored
        if restricted.isdisjoint(each.authors) and barred.isdisjoint(each.drew_on)
    }


def made_for(user: User, reply: UUID) -> Summary:
    summary = Summary.objects.filter(reply=access.visible_message(user, reply)).order_by("created_at").last()
    if summary is None or _restricted(summary.authors) or unreadable(summary.drew_on, user.pk):
        raise NotFound("This reply has no summary, or no longer has.")
    return summary


def _restricted(authors: Collection[str]) -> set[str]:
    users = User.objects.filter(restriction.withheld(), pk__in=authors)
    return set(map(str, users.values_list("pk", flat=True)))
