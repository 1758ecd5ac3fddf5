"""What an import added, and what it left out and why."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from uuid import UUID

import msgspec
from django.utils.translation import gettext, gettext_lazy

from conversations.attachments.limits import FILE_BYTES
from conversations.imports import limits
from extraction.limits import TEXT_CHARACTERS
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


class FileProblem(StrEnum):
    MISSING = "missing"
    LARGE = "too_large"
    DAMAGED = "damaged"
    MANY = "too_many"
    RECORDING = "recording"
    UNUSED = "unused"
    OVER_QUOTA = "over_quota"
    SHARED = "shared"
    REDACTED = "redacted"
    NOT_STORED = "not_stored"
    UNREADABLE = "unreadable"  # the only one with which a file is still added


OMISSIONS = {
    Omission.FILE: gettext_lazy("Files and images left out"),
    Omission.TOOL: gettext_lazy("Tool calls and results left out"),
    Omission.INSTRUCTIONS: gettext_lazy("Instructions and hidden messages left out"),
    Omission.EMPTY: gettext_lazy("Empty messages left out"),
    Omission.LONG: gettext_lazy("Messages of over %(characters)s characters left out"),
    Omission.CITATION: gettext_lazy("Sources with neither a web address nor a name left out"),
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
    Reason.EMPTY: gettext_lazy("It has no messages with text or files."),
    Reason.EXPIRED: gettext_lazy("It is older than this server keeps conversations."),
    Reason.READ_ONLY: gettext_lazy(
        "You imported it before, and no copy of it is yours alone. It can have %(copies)s copies."
    ),
    Reason.INTERRUPTED: gettext_lazy("It was shared or deleted meanwhile. Import again to add the rest."),
    Reason.TEMPORARY: gettext_lazy("It was a temporary chat."),
}
FILE_PROBLEMS = {
    FileProblem.MISSING: gettext_lazy("Files that the export names but does not hold"),
    FileProblem.LARGE: gettext_lazy("Files of over %(file_mib)s MiB or %(file_characters)s characters"),
    FileProblem.DAMAGED: gettext_lazy("Files that are empty or cannot be unpacked"),
    FileProblem.MANY: gettext_lazy("Files past the first %(files)s of a message"),
    FileProblem.RECORDING: gettext_lazy("Recordings of voice chats"),
    FileProblem.UNUSED: gettext_lazy("Files that belong to no imported message"),
    FileProblem.OVER_QUOTA: gettext_lazy("Files that did not fit in your quota"),
    FileProblem.SHARED: gettext_lazy("Files of messages that others can read by now"),
    FileProblem.REDACTED: gettext_lazy("Files of messages that were redacted since"),
    FileProblem.NOT_STORED: gettext_lazy("Files that the server failed to store"),
    FileProblem.UNREADABLE: gettext_lazy("Files added that you can download but a model cannot read"),
}
FIGURES = {
    "file_mib": FILE_BYTES // limits.MIB,
    "file_characters": f"{TEXT_CHARACTERS:,}",
    "files": limits.FILES_PER_MESSAGE,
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


class NotedFile(msgspec.Struct):
    name: str
    title: str  # of its conversation
    problem: FileProblem
    conversation: UUID | None = None


class Summary(msgspec.Struct):
    """The privacy rule knows a person's words by their keys: `name` and `title`."""

    name: str = ""  # of the export's file
    languages: list[str] = []  # its user's, for files that are not Unicode
    conversations: int = 0
    messages: int = 0
    already_here: int = 0  # messages
    copies: int = 0  # those of the conversations that were added beside a shared one
    left_out: dict[Omission, int] = {}
    skipped: dict[Reason, int] = {}
    skipped_names: list[Skipped] = []
    files: int = 0
    files_already_here: int = 0
    file_problems: dict[FileProblem, int] = {}
    file_names: list[NotedFile] = []

    def leave_out(self, omissions: Mapping[Omission, int]) -> None:
        for kind, count in omissions.items():
            if count:
                self.left_out[kind] = self.left_out.get(kind, 0) + count

    def skip(self, skipped: Skipped) -> None:
        self.skipped[skipped.reason] = self.skipped.get(skipped.reason, 0) + 1
        # Exports are full of empty conversations, which must not crowd out the name of a damaged one.
        if skipped.reason in REASONS and self.skipped[skipped.reason] <= limits.NAMES_KEPT:
            self.skipped_names.append(skipped)

    def note_file(self, file: NotedFile) -> None:
        self.file_problems[file.problem] = self.file_problems.get(file.problem, 0) + 1
        if self.file_problems[file.problem] <= limits.NAMES_KEPT:
            self.file_names.append(file)
        if file.problem != FileProblem.UNREADABLE:
            self.leave_out({Omission.FILE: 1})

    def files_by_problem(self) -> Iterator[tuple[str, int, list[NotedFile]]]:
        """Each problem in words, how many files have it, and the first of them."""
        for problem, label in FILE_PROBLEMS.items():
            if count := self.file_problems.get(problem):
                yield (
                    str(label) % FIGURES,
                    count,
                    [file for file in self.file_names if file.problem == problem],
                )

    def counts(self) -> Iterator[tuple[str, int]]:
        yield gettext("Conversations added"), self.conversations
        if self.copies:
            yield gettext("Of those, private copies"), self.copies
        yield gettext("Messages added"), self.messages
        if self.already_here:
            yield gettext("Messages that were here already"), self.already_here
        if self.files:
            yield gettext("Files and images added"), self.files
        if self.files_already_here:
            yield gettext("Files and images that were here already"), self.files_already_here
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
        if self.file_problems.keys() & {FileProblem.OVER_QUOTA, FileProblem.NOT_STORED}:
            yield gettext(
                "Some files found no room. Once there is room, import the export again to add them."
            )
