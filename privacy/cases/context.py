"""What belongs with a hit in a conversation: the messages around it, and what was made from it."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db.models import Model, Q, QuerySet, Value

from conversations import deleting, titles
from conversations.models import Conversation, Message, Summary
from conversations.sources.records import made_from
from privacy.cases.items import IDS_AT_ONCE, Key, key_of
from privacy.models import Case, Finding

Reason = Finding.Reason
MESSAGE, TITLE, SUMMARY = (model._meta.label_lower for model in (Message, Conversation, Summary))

# After a question come its answer, the next question, which may be an address, and the answer to that.
BEFORE, AFTER = 2, 3
MOST_VERSIONS = 20
LAST = 2**31 - 1  # the position of a summary


def finding_for(case: Case, key: Key, reason: Reason) -> Finding | None:
    """Unsaved. None if it has been deleted, or its conversation has."""
    kind, row = key
    finding = Finding(case=case, kind=kind, row=row, reason=reason)
    if kind == TITLE:
        finding.conversation = UUID(row)
    elif kind in (MESSAGE, SUMMARY):
        rows = Message.with_tasks.all() if kind == MESSAGE else Summary.objects.annotate(position=Value(LAST))
        place = (
            rows.filter(pk=row, conversation__removal=None).values_list("conversation", "position").first()
        )
        if not place:
            return None
        finding.conversation, finding.position = place
    return finding


def made_from_it(origin: Finding) -> Iterator[Finding]:
    """Replies that recalled it, or an answer to it, are found even after it has been erased."""
    if origin.kind == TITLE:
        cited = made_from([UUID(origin.row)]).filter(sources__source_id=origin.row)
        yield from _messages(origin, cited, Reason.RECALLED)
    if origin.kind != MESSAGE or not origin.conversation:
        return
    message = UUID(origin.row)
    exchange = deleting.with_answers([message])
    yield from _messages(origin, Message.objects.filter(pk__in=exchange).exclude(pk=message), Reason.ANSWER)
    yield from _messages(origin, made_from(exchange), Reason.RECALLED)
    conversation = Conversation.objects.filter(pk=origin.conversation).first()
    if conversation and titles.may_come_from(conversation, [message]):
        yield _beside(origin, Conversation, conversation.pk, conversation.pk, 0, Reason.MADE_FROM)
    summaries = Summary.objects.filter(conversation=origin.conversation, last__position__gte=origin.position)
    for summary in summaries.values_list("pk", flat=True):
        yield _beside(origin, Summary, summary, origin.conversation, LAST, Reason.MADE_FROM)


def neighbours(origin: Finding) -> Iterator[Finding]:
    """By time, and along the tree too, since a branch can go on much later."""
    if origin.kind != MESSAGE:
        return
    yield from nearby(origin, BEFORE, AFTER)
    generation = [UUID(origin.row)]
    related = list(Message.objects.filter(pk=origin.row).values_list("parent", flat=True))
    for _ in range(AFTER):
        children = Message.objects.filter(parent__in=generation).values_list("pk", flat=True)
        related += (generation := list(children[:MOST_VERSIONS]))
    yield from _messages(origin, Message.objects.filter(pk__in=related), Reason.NEARBY)


def nearby(origin: Finding, before: int, after: int) -> Iterator[Finding]:
    messages = Message.objects.filter(conversation=origin.conversation)
    for side, order, most in (
        (Q(position__lt=origin.position), "-position", before),
        (Q(position__gt=origin.position), "position", after),
    ):
        yield from _messages(origin, messages.filter(side).order_by(order)[:most], Reason.NEARBY)


def _messages(origin: Finding, messages: QuerySet[Message], reason: Reason) -> Iterator[Finding]:
    for pk, conversation, position in messages.values_list("pk", "conversation", "position"):
        yield _beside(origin, Message, pk, conversation, position, reason)


def _beside(
    origin: Finding, model: type[Model], pk: UUID, conversation: UUID | None, position: int, reason: Reason
) -> Finding:
    kind, row = key_of(model, pk)
    place = {"conversation": conversation, "position": position}
    return Finding(case_id=origin.case_id, kind=kind, row=row, reason=reason, origin=origin.pk, **place)


def add(case: Case, findings: Iterable[Finding]) -> None:
    """One that the case has already keeps its tick. If it was only nearby, it takes the better reason."""
    ordered = sorted(findings, key=lambda finding: finding.reason != Reason.NEARBY)
    distinct = list({finding.key: finding for finding in ordered}.values())
    Finding.objects.bulk_create(distinct, ignore_conflicts=True, batch_size=IDS_AT_ONCE)
    for kind, reason in {(each.kind, each.reason) for each in distinct if each.reason != Reason.NEARBY}:
        rows = [each.row for each in distinct if (each.kind, each.reason) == (kind, reason)]
        for start in range(0, len(rows), IDS_AT_ONCE):
            known = case.findings.filter(kind=kind, row__in=rows[start : start + IDS_AT_ONCE])
            known.filter(reason=Reason.NEARBY).update(reason=reason)
