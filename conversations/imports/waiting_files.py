"""Files wait on disk until every conversation is in, since they are slow to read and may fill the quota."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from uuid import UUID, uuid5

import msgspec

from conversations.imports import limits
from conversations.imports.chat import Chat, File
from conversations.imports.contents import Contents
from conversations.imports.summary import FileProblem, NotedFile

READING_SHARE = 0.2


class WaitingFile(msgspec.Struct):
    file: File
    pk: UUID  # of its attachment. It is derived from the message's, so importing again finds it.
    message: UUID
    conversation: UUID
    title: str
    is_past_limit: bool
    blocks: int  # black ones in its message, as the export has it. A redaction adds more.
    same_as: UUID | None = None  # an earlier attachment of the same file, as before a message was edited

    def noted(self, name: str, problem: FileProblem) -> NotedFile:
        return NotedFile(name, self.title, problem, self.conversation)


def count_blocks(*values: object) -> int:
    return str(values).count("█")


class WaitingFiles:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._lines = tempfile.TemporaryFile()  # noqa: SIM115 - `close` closes it
        self._count = self._taken = 0

    def close(self) -> None:
        self._lines.close()

    def add(self, chat: Chat, conversation: UUID) -> None:
        for node in chat.nodes:
            message, seen = uuid5(conversation, node.key), Counter[str]()
            blocks = count_blocks(node.parts, [file.name for file in node.files]) if node.files else 0
            for number, file in enumerate(node.files, 1):
                seen[file.name] += 1
                pk = uuid5(message, f"{seen[file.name]}:{file.name}")
                is_past_limit = number > limits.FILES_PER_MESSAGE
                waiting = WaitingFile(file, pk, message, conversation, chat.title, is_past_limit, blocks)
                self._lines.write(msgspec.json.encode(waiting) + b"\n")
                self._count += 1

    def __iter__(self) -> Iterator[WaitingFile]:
        """Only once the whole export has been read, since a file's row may come after its message."""
        self._lines.seek(0)
        records = (msgspec.json.decode(line, type=WaitingFile) for line in self._lines)
        for _, of_conversation in groupby(records, key=lambda waiting: waiting.conversation):
            firsts: dict[bytes, UUID] = {}
            for waiting in of_conversation:
                waiting.file = self._contents.resolve(waiting.file)
                self._contents.mark_used(waiting.file)
                digest = hashlib.sha256(msgspec.json.encode(waiting.file)).digest()
                waiting.same_as = firsts.get(digest)
                firsts.setdefault(digest, waiting.pk)
                self._taken += 1
                yield waiting

    def percent(self, of_reading: int) -> int:
        """Of the whole import. Reading the conversations counts for less once files have turned up."""
        if not self._count:
            return of_reading
        return min(
            99, int(READING_SHARE * of_reading + (1 - READING_SHARE) * 100 * self._taken / self._count)
        )
