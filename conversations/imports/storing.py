"""Reads and stores one file, outside any batch. `attaching` then gives it to its message in one commit.

Until then the bytes have a row that no part shows. So an erasure finds them, and after a crash the next
attempt drops that row and begins again.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO
from uuid import UUID

from django.db import transaction

from accounts.models import User
from conversations import access
from conversations.attachments import actions, names, reply_files, texts, upload
from conversations.attachments.limits import NAME_CHARACTERS
from conversations.imports.contents import Contents, LeftOut
from conversations.imports.destination import is_private
from conversations.imports.locking import lock_importer
from conversations.imports.summary import FileProblem, NotedFile
from conversations.imports.waiting_files import WaitingFile, count_blocks
from conversations.models import Attachment, Message, text_of
from conversations.storage.quota import OverQuota, require_room
from extraction.answers import Reading
from extraction.limits import TEXT_CHARACTERS
from plumbing.errors import Unavailable

# Text that was read from one of these would not open under its name.
NOT_TEXT = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|msg|png|jpe?g|mp[34]|m4a|wav)$", re.IGNORECASE
)


@dataclass
class Stored:
    waiting: WaitingFile
    name: str
    row: UUID  # an attachment that has its bytes and its text


@dataclass
class AlreadyHere:
    pass


Outcome = Stored | AlreadyHere | NotedFile | None


def store_file(waiting: WaitingFile, user: User, contents: Contents, languages: Sequence[str]) -> Outcome:
    """None if there is nothing to do or to tell."""
    file, message = waiting.file, message_of(waiting, user)
    if not message or (file.is_paste and file.text.strip() and file.text in text_of(message.parts)):
        return None
    if shows(message, waiting.pk):
        return AlreadyHere()
    name = names.tidy(contents.name_of(file))[-NAME_CHARACTERS:]
    if count_blocks(message.parts) > waiting.blocks:
        return NotedFile("file", "", FileProblem.REDACTED)  # even its name may hold what was taken out
    try:
        _check(waiting, user, contents)
        if waiting.same_as and Attachment.objects.filter(pk=waiting.same_as).exists():
            return Stored(waiting, name, waiting.same_as)
        with tempfile.TemporaryFile() as copy:
            if not contents.has_bytes(file):
                return _store(waiting, user, _from_text(name, file.text, copy))
            contents.unpack(file, copy)
            require_room(user.pk, copy.tell())  # before the slow part
            return _store(waiting, user, upload.prepare(user, name, copy, languages, keep_unreadable=True))
    except LeftOut as left_out:
        return waiting.noted(name, left_out.problem)
    except OverQuota:
        return waiting.noted(name, FileProblem.OVER_QUOTA)
    except Unavailable:
        return waiting.noted(name, FileProblem.NOT_STORED)


def message_of(waiting: WaitingFile, user: User) -> Message | None:
    """None if its conversation was skipped, or if it has been deleted or left since."""
    theirs = Message.objects.filter(author=user, conversation__members__user=user)
    return theirs.filter(pk=waiting.message).defer("text_key").first()


def shows(message: Message, attachment: UUID) -> bool:
    """It still does after a case has erased the attachment, which therefore does not come back."""
    url = actions.url_of(Attachment(pk=attachment))
    return any(part.get("url") == url for part in message.parts)


def _check(waiting: WaitingFile, user: User, contents: Contents) -> None:
    if waiting.file.is_recording:
        raise LeftOut(FileProblem.RECORDING)
    if not (contents.has_bytes(waiting.file) or waiting.file.text.strip()):
        raise LeftOut(FileProblem.MISSING)
    if waiting.is_past_limit:
        raise LeftOut(FileProblem.MANY)
    if not is_private(waiting.conversation, user):
        raise LeftOut(FileProblem.SHARED)


def _store(waiting: WaitingFile, user: User, prepared: upload.Prepared) -> Stored | None:
    if not (row := _record(waiting, user, prepared)):
        return None
    upload.store(row, prepared)
    return Stored(waiting, row.name, row.pk)


def _from_text(name: str, text: str, file: IO[bytes]) -> upload.Prepared:
    """No child process has to read it."""
    if len(text) > TEXT_CHARACTERS:
        raise LeftOut(FileProblem.LARGE)
    name = f"{name}.txt"[-NAME_CHARACTERS:] if NOT_TEXT.search(name) else name
    reading = Reading("text/plain", text)
    return upload.Prepared(name, file, file.write(text.encode()), reading, texts.fields_for(name, reading))


@transaction.atomic
def _record(waiting: WaitingFile, user: User, prepared: upload.Prepared) -> Attachment | None:
    lock_importer(user)
    access.lock_conversation(waiting.conversation)
    if not (message := message_of(waiting, user)):
        return None
    reply_files.drop_unshown(message.pk, message.parts)
    require_room(user.pk, prepared.stored_bytes)
    return upload.create_row(user, prepared, message)
