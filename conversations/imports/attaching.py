"""Gives a stored file to its message, perhaps one from an earlier import. The user's lock is held."""

from accounts.models import User
from conversations import access, events
from conversations.attachments import actions, names, reply_files, upload
from conversations.attachments.limits import NAME_CHARACTERS
from conversations.imports.arranging import IN_PLACE_OF_FILES
from conversations.imports.destination import is_private
from conversations.imports.storing import AlreadyHere, Outcome, Stored, message_of, shows
from conversations.imports.summary import FileProblem, NotedFile, Summary
from conversations.models import Attachment, Message
from conversations.prose import prose_of
from conversations.search import search_key


def conclude(outcome: Outcome, user: User, summary: Summary) -> None:
    match outcome:
        case Stored():
            _attach(outcome, user, summary)
        case AlreadyHere():
            summary.files_already_here += 1
        case NotedFile():
            summary.note_file(outcome)


def _attach(stored: Stored, user: User, summary: Summary) -> None:
    """Anything may have happened while the file was read, even another import of it."""
    waiting = stored.waiting
    access.lock_conversation(waiting.conversation)
    if not (message := message_of(waiting, user)):
        return
    source = Attachment.objects.filter(pk=stored.row, user=user).first()
    if shows(message, waiting.pk):
        summary.files_already_here += 1
    elif not is_private(waiting.conversation, user):
        summary.note_file(waiting.noted(stored.name, FileProblem.SHARED))
    elif not source:
        summary.note_file(waiting.noted(stored.name, FileProblem.NOT_STORED))
    else:
        _show(message, _copy(source, stored))
        summary.files += 1
        if source.media_type == upload.UNREADABLE:
            summary.note_file(waiting.noted(stored.name, FileProblem.UNREADABLE))
    reply_files.drop_unshown(message.pk, message.parts)


def _copy(source: Attachment, stored: Stored) -> Attachment:
    copy = actions.copy_of(source)
    copy.pk = stored.waiting.pk
    if not stored.waiting.file.name and copy.media_type in names.IMAGE_SUFFIXES:
        copy.name = names.for_image(copy.name, copy.media_type)[-NAME_CHARACTERS:]
    return copy


def _show(message: Message, attachment: Attachment) -> None:
    actions.attach(message, [attachment])
    parts = [part for part in message.parts if part.get("text") != IN_PLACE_OF_FILES]
    if message.role == Message.Role.USER:
        parts.insert(sum(part["type"] == "file" for part in parts), actions.part_of(attachment))
    else:
        parts.append(reply_files.part_of(attachment))
    message.parts, message.text_key = parts, search_key(prose_of(parts))
    message.save(update_fields=["parts", "text_key"])
    events.messages_changed(message.conversation_id)
