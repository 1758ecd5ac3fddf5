"""What each reply drew on. This answers "what was made from this?" before a deletion and before sharing."""

from collections.abc import Collection, Iterable
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations import events
from conversations.models import Conversation, Message, ReplySource, Summary
from conversations.sources.kinds import KINDS, SHARED_INSTRUCTIONS
from conversations.sources.references import Source


def record(reply: Message, sources: Collection[Source]) -> None:
    """A sub-agent's sources are its callers' too. Call it under the conversation's lock, as sharing does."""
    rows = [ReplySource(reply=reply, kind=kind, source_id=pk, within=within) for kind, pk, within in sources]
    ReplySource.objects.bulk_create(rows, ignore_conflicts=True)
    if reply.caller:
        record(reply.caller, sources)
    elif any(source.kind in KINDS for source in sources):
        Conversation.objects.filter(pk=reply.conversation_id).update(holds_recall=True)


def inherit(reply: Message, earlier: Message) -> None:
    """For a reply that begins with what an earlier one wrote or found."""
    record(reply, [row.source for row in earlier.sources.all()])


def made_from(ids: Iterable[UUID] | QuerySet[Message]) -> QuerySet[Message]:
    """The replies that drew on one of these, or on something within one."""
    rows = ReplySource.objects.filter(Q(source_id__in=ids) | Q(within__in=ids))
    return Message.objects.filter(pk__in=rows.values("reply"))


def with_private_sources(replies: QuerySet[Message]) -> QuerySet[Message]:
    private = ReplySource.objects.exclude(kind=SHARED_INSTRUCTIONS)
    return replies.filter(Exists(private.filter(reply=OuterRef("pk"))))


def retire(source: UUID) -> None:
    """Before a deleted source's id is used again, so that its replies stay marked."""
    ReplySource.objects.filter(source_id=source).update(source_id=uuid4())


def sources_removed(ids: Collection[UUID]) -> None:
    """Call it when these are deleted or changed. Summaries of them go, and open pages drop their text."""
    gone = set(ids)
    conversations = list(made_from(ids).values_list("conversation", flat=True).distinct())
    summaries = Summary.objects.filter(conversation__in=conversations).only("sources")
    stale = [each.pk for each in summaries if any(gone & {one.id, one.within} for one in each.drew_on)]
    Summary.objects.filter(pk__in=stale).delete()
    for conversation in conversations:
        events.messages_changed(conversation)
