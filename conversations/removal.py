"""Removes the rows of deleted conversations, so few at a time that live replies keep flowing."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Cast, Coalesce, Length, Now

from conversations import access
from conversations.models import Attachment, Conversation, Link, Member, Message, Removal
from plumbing import database
from plumbing.jobs.leased import leased
from plumbing.sqlite.rewrite import let_small_file_shrink
from plumbing.sqlite.space import release_space
from streams import actions as streams
from streams.models import StreamSession

# How much goes in one transaction.
MESSAGES_AT_ONCE = 50
CHARACTERS_AT_ONCE = 500_000

RETRY_AFTER = timedelta(minutes=10)


def first_batch(messages: QuerySet[Message]) -> list[UUID]:
    """As many from the start of these as one transaction can delete in a moment, and at least one."""
    files = Attachment.objects.filter(message=OuterRef("pk")).values("message")
    read = Subquery(files.annotate(characters=Sum("file_text__size")).values("characters"))
    size = Length("text_key") + Length(Cast("parts", TextField())) + Coalesce(read, 0)
    ids = list(messages.values_list("pk", flat=True)[:MESSAGES_AT_ONCE])
    batch, room = [], CHARACTERS_AT_ONCE
    for start in range(0, len(ids), 20):  # measuring reads them, so it too has to stop early
        some = ids[start : start + 20]
        sizes = dict(Message.with_tasks.filter(pk__in=some).values_list("pk", size))
        for pk in some:
            batch.append(pk)
            if (room := room - sizes.get(pk, 0)) <= 0:
                return batch
    return batch


@transaction.atomic
def remove_some(conversations: Collection[UUID]) -> bool:
    """Returns whether there is more. The latest messages go first, so none loses its parent."""
    for conversation in sorted(conversations):
        access.lock_conversation(conversation)
    Member.objects.filter(conversation__in=conversations).exclude(current=None).update(current=None)
    Link.objects.filter(conversation__in=conversations).delete()
    messages = Message.with_tasks.filter(conversation__in=conversations)
    doomed = first_batch(messages.order_by("-conversation", "-position"))
    streams.before_deleting(StreamSession.objects.filter(pk__in=doomed))
    Message.with_tasks.filter(pk__in=doomed).only("pk").delete()
    if messages.exists():
        return True
    Conversation.objects.filter(pk__in=conversations).delete()
    return False


def remove_all(conversations: Collection[UUID]) -> None:
    database.repeat_in_turns(lambda: remove_some(conversations))


def finish_removals(removals: QuerySet[Removal]) -> None:
    """For slow work that must not meet these rows, and cannot wait for a worker."""
    for conversation in list(removals.values_list("pk", flat=True)):
        remove_all([conversation])


def _try_later(removals: QuerySet[Removal]) -> None:
    removals.update(attempts=0, lease_expires_at=Now() + RETRY_AFTER)


def release_space_if_full() -> None:
    """Otherwise new rows reuse the space, until the next round of retention."""
    if database.disk_is_full():
        let_small_file_shrink()
        release_space()


@leased(Removal, give_up=_try_later, after_attempt=lambda _: release_space_if_full())
def remove_conversation(removal: Removal, ours: QuerySet[Removal]) -> None:
    remove_all([removal.pk])
