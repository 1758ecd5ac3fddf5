"""Who got the ticked items, from the calls that were really made (Art. 15(1)(c))."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.utils import timezone
from django.utils.formats import date_format

from assistant.models import Disclosure, SavedAssistant, ToolRun, Usage
from assistant.tools.runs import TOOL_SERVER
from conversations.links.reading import working_links
from conversations.models import Member, Message, ReplySource, Summary
from plumbing.privacy_registry import Personal, registry
from privacy.cases import context
from privacy.cases.items import IDS_AT_ONCE, Piece
from privacy.cases.texts import Find, named_places
from privacy.models import Finding


@dataclass
class Recipient:
    name: str
    host: str
    first: datetime
    last: datetime
    got_a_name: bool = False

    @property
    def when(self) -> str:
        first, last = (date_format(timezone.localtime(at), "j F Y") for at in (self.first, self.last))
        return f"on {first}" if first == last else f"from {first} to {last}"


@dataclass
class Recipients:
    models: dict[tuple[str, str], Recipient] = field(default_factory=dict)
    tool_servers: dict[tuple[str, str], Recipient] = field(default_factory=dict)
    members: set[UUID] = field(default_factory=set)
    open_links: int = 0


def recipients_of(findings: list[Finding], find: Find) -> Recipients:
    found = Recipients()
    shown = {UUID(each.row) for each in findings if each.kind == context.MESSAGE}
    conversations = {each.conversation for each in findings if each.conversation}
    for conversation, starts in _first_carriers(findings).items():
        for replies in _batches(list(_below(conversation, starts))):
            _add_calls(found, replies, find)
    for conversation in conversations:
        found.members.update(Member.objects.filter(conversation=conversation).values_list("user", flat=True))
        found.open_links += _open_links(conversation, shown)
    return found


def _first_carriers(findings: list[Finding]) -> dict[UUID, set[UUID]]:
    """For each conversation, the messages from which on a prompt could hold one of the items."""
    starts = defaultdict(set)
    for finding in findings:
        for conversation, message in _carriers(finding):
            starts[conversation].add(message)
    return starts


def _carriers(finding: Finding) -> Iterator[tuple[UUID, UUID]]:
    if finding.kind == context.MESSAGE and finding.conversation:
        yield finding.conversation, UUID(finding.row)
    elif finding.kind == context.SUMMARY:
        yield from Summary.objects.filter(pk=finding.row).values_list("conversation", "reply")
    elif finding.kind == SavedAssistant._meta.label_lower:
        yield from Message.objects.filter(model__contains=finding.row).values_list("conversation", "pk")
    if source := _as_uuid(finding.row):  # recalled text, or instructions
        yield from ReplySource.objects.filter(source_id=source).values_list("reply__conversation", "reply")


def _as_uuid(row: str) -> UUID | None:
    try:
        return UUID(row)
    except ValueError:
        return None


def _below(conversation: UUID, starts: set[UUID]) -> set[UUID]:
    """These, and what follows them on any branch, with its sub-agents."""
    reached = set(starts)
    messages = Message.with_tasks.filter(conversation=conversation).order_by("position")
    for pk, parent, caller in messages.values_list("pk", "parent", "caller"):
        if parent in reached or caller in reached:
            reached.add(pk)
    return reached


def _batches(ids: list[UUID]) -> Iterator[list[UUID]]:
    return (ids[start : start + IDS_AT_ONCE] for start in range(0, len(ids), IDS_AT_ONCE))


def _add_calls(found: Recipients, replies: list[UUID], find: Find) -> None:
    for model, host, at in Usage.objects.filter(reply__in=replies).values_list("model", "host", "created_at"):
        _note(found.models, model, host, at)
    runs = ToolRun.objects.filter(reply__in=replies)
    calls = Disclosure.objects.filter(provider=TOOL_SERVER, call__in=runs.values("pk"))
    for call, server, host, at in calls.values_list("call", "model", "host", "created_at"):
        recipient = _note(found.tool_servers, server, host, at)
        recipient.got_a_name = recipient.got_a_name or _was_sent_a_name(call, find)


def _was_sent_a_name(call: UUID, find: Find) -> bool:
    rule = registry[ToolRun]
    assert isinstance(rule, Personal)
    texts = [text for run in ToolRun.objects.filter(pk=call) for text in Piece(rule, run).texts]
    return bool(named_places([text for text in texts if text.field == "arguments"], find))


def _note(known: dict[tuple[str, str], Recipient], name: str, host: str, at: datetime) -> Recipient:
    recipient = known.setdefault((name, host), Recipient(name, host, at, at))
    recipient.first, recipient.last = min(recipient.first, at), max(recipient.last, at)
    return recipient


def _open_links(conversation: UUID, messages: set[UUID]) -> int:
    ends = list(working_links().filter(conversation=conversation).values_list("message", flat=True))
    showing = _below(conversation, messages) if ends else set()
    return sum(end in showing for end in ends)
