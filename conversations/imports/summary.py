"""What an import added, and what it left out and why."""

from collections.abc import Iterator, Mapping
from enum import StrEnum

import msgspec
from django.utils.translation import gettext, gettext_lazy

from conversations.imports import limits
from plumbing.errors import DomainError


class ImportRefused(DomainError):
    """Ends the whole import."""


class Omission(StrEnum):
    FILE = "files"
    TOOL = "tool_calls"
    INSTRUCTIONS = "instructions"
    EMPTY = "empty_messages"
    LONG = "long_messages"
    CITATION = "citations"
    OTHER = "other_content"


class Reason(StrEnum):
    DAMAGED = "damaged"
    ENCODING = "encoding"
    CUT_OFF = "cut_off"
    UNREADABLE = "unreadable"
    LARGE = "too_large"
    DEEP = "too_deep"
    EMPTY = "empty"
    EXPIRED = "expired"
    READ_ONLY = "read_only"
    INTERRUPTED = "interrupted"
    TEMPORARY = "temporary"
    OTHER_OWNER = "other_owner"  # only counted, since the title may be someone else's


OMISSIONS = {
    Omission.FILE: gettext_lazy("Files and images left out"),
    Omission.TOOL: gettext_lazy("Tool calls and results left out"),
    Omission.INSTRUCTIONS: gettext_lazy("Instructions and hidden messages left out"),
    Omission.EMPTY: gettext_lazy("Empty messages left out"),
    Omission.LONG: gettext_lazy("Messages of over %(characters)s characters left out"),
    Omission.CITATION: gettext_lazy("Citations without a web address left out"),
    Omission.OTHER: gettext_lazy("Other kinds of content left out"),
}
REASONS = {
    Reason.DAMAGED: gettext_lazy("It is damaged."),
    Reason.ENCODING: gettext_lazy("Its text is not Unicode. Save the file as UTF-8."),
    Reason.CUT_OFF: gettext_lazy("The file is cut off or broken here. Download the export again."),
    Reason.UNREADABLE: gettext_lazy("It cannot be unpacked: it is damaged or unusual, or has a password."),
    Reason.LARGE: gettext_lazy(
        "It is over %(mib)s MiB, or has over %(parts)s messages and parts, %(containers)s objects and lists, "
        "or %(values)s values."
    ),
    Reason.DEEP: gettext_lazy("It is nested too deeply: over %(nesting)s levels, or %(archives)s archives."),
    Reason.EMPTY: gettext_lazy("It has no messages with text."),
    Reason.EXPIRED: gettext_lazy("It is older than this server keeps conversations."),
    Reason.READ_ONLY: gettext_lazy(
        "You imported it before, and no copy of it is yours alone. It can have %(copies)s copies."
    ),
    Reason.INTERRUPTED: gettext_lazy("It was shared or deleted meanwhile. Import again to add the rest."),
    Reason.TEMPORARY: gettext_lazy("It was a temporary chat."),
}
FIGURES = {
    "characters": f"{limits.MESSAGE_CHARACTERS:,}",
    "mib": limits.CONVERSATION_BYTES // limits.MIB,
    "containers": f"{limits.CONVERSATION_CONTAINERS:,}",
    "values": f"{limits.CONVERSATION_VALUES:,}",
    "parts": f"{limits.CONVERSATION_PARTS:,}",
    "copies": limits.COPIES,
    "nesting": limits.NESTING,
    "archives": limits.ARCHIVE_DEPTH,
}


class Skipped(msgspec.Struct):
    name: str
    reason: Reason

    @property
    def explanation(self) -> str:
        return str(REASONS[self.reason]) % FIGURES


class Summary(msgspec.Struct):
    conversations: int = 0
    messages: int = 0
    already_here: int = 0  # messages
    copies: int = 0  # those of the conversations that were added beside a shared one
    left_out: dict[Omission, int] = {}
    skipped: dict[Reason, int] = {}
    skipped_names: list[Skipped] = []

    def leave_out(self, omissions: Mapping[Omission, int]) -> None:
        for kind, count in omissions.items():
            if count:
                self.left_out[kind] = self.left_out.get(kind, 0) + count

    def skip(self, skipped: Skipped) -> None:
        self.skipped[skipped.reason] = self.skipped.get(skipped.reason, 0) + 1
        # Exports are full of empty conversations, which must not crowd out the name of a damaged one.
        if skipped.reason in REASONS and self.skipped[skipped.reason] <= limits.NAMES_KEPT:
            self.skipped_names.append(skipped)

    def counts(self) -> Iterator[tuple[str, int]]:
        yield gettext("Conversations added"), self.conversations
        if self.copies:
            yield gettext("Of those, private copies"), self.copies
        yield gettext("Messages added"), self.messages
        if self.already_here:
            yield gettext("Messages that were here already"), self.already_here
        for kind, count in self.left_out.items():
            yield str(OMISSIONS[kind]) % FIGURES, count
        if others := self.skipped.get(Reason.OTHER_OWNER, 0):
            yield gettext("Other people's chats and share links' snapshots left out"), others
        if skipped := sum(self.skipped.values()) - others:
            yield gettext("Conversations or files skipped"), skipped

    def notes(self) -> Iterator[str]:
        if self.copies:
            yield gettext(
                "A conversation that you have shared or handed over gets no new messages. "
                "It was imported again, whole, as a copy that only you can see. Its title ends in “(copy)”."
            )
