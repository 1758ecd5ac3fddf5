"""Replaces a stopped installation's data with a backup, and makes the decisions since then again."""

from collections.abc import Iterator
from pathlib import Path

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from accounts.models import User
from conversations.models import Removal
from conversations.removal import finish_removals
from plumbing import occupancy
from plumbing.journal.entries import Entry
from privacy.audit import COMMAND, Action
from privacy.backup import database, key_file, leftovers
from privacy.backup.latest_journal import Sequel, find_sequel
from privacy.erasure.scrub import scrub
from privacy.errors import PrivacyError
from privacy.journal.loss import CANNOT_KNOW
from privacy.journal.start import RESTORED
from privacy.move import arrival
from privacy.move.archive import Reader, reading
from privacy.progress import OnProgress
from streams import actions as streams
from streams.models import StreamSession

TIME = "%Y-%m-%d %H:%M:%S UTC"


def restore(path: Path, on_progress: OnProgress, *, journal: str | None, without_journal: bool) -> list[str]:
    """Returns what the operator should know. Nothing changes unless all of the backup loads."""
    with occupancy.alone(), reading(path) as archive:
        database.require_no_other_clients()
        files_before = leftovers.named_files()
        sequel = find_sequel(archive, journal, may_be_lost=without_journal)
        unfinished = _replace(archive, sequel.entries, on_progress)
        leftovers.delete_unnamed(files_before)
        with_password = set(_with_password())
        replayed = arrival.apply_later_decisions(archive)
        if not sequel.is_latest:
            COMMAND.record(Action.JOURNAL_LOST)
        COMMAND.record(Action.RESTORE, made_at=archive.manifest.created_at.isoformat(), replayed=replayed)
        return [
            f"Restored the backup of {archive.manifest.created_at:{TIME}}. Everyone has to sign in again.",
            *_about_journal(sequel, replayed),
            *(
                [f"Unfinished replies, now failed with their text so far: {unfinished}."]
                if unfinished
                else []
            ),
            *_about_passwords(with_password),
            *arrival.arrive(),
            *_clear_deleted_text(),
        ]


def _replace(archive: Reader, later: list[Entry], on_progress: OnProgress) -> int:
    """Returns how many replies it ended."""
    has_key = key_file.take_from(archive, later)
    with database.replaced() as undo:
        arrival.load(archive, undo, on_progress, overwrite=True)
        unfinished = streams.fail_copied(StreamSession.objects.all(), RESTORED)
    if has_key:
        key_file.store()
    return unfinished


def _about_journal(sequel: Sequel, replayed: int) -> Iterator[str]:
    if sequel.entries:
        end = sequel.entries[-1].body.at
        yield f"Decisions applied from the journal, which goes up to {end:{TIME}}: {replayed}."
    elif sequel.is_latest:
        yield "The journal holds no decision from after the backup."
    if sequel.is_latest and sequel.begins_late:
        yield (
            "This backup's release recorded only erasures, so repeat the deletions, revocations and holds "
            "from between the backup and the upgrade."
        )
    if not sequel.is_latest or any(entry.body.after_gap for entry in sequel.entries):
        yield f"Part of the journal is lost, and without it {CANNOT_KNOW}."


def _with_password() -> list[str]:
    return list(
        User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).values_list("username", flat=True)
    )


def _about_passwords(before: set[str]) -> Iterator[str]:
    present = User.objects.filter(is_active=True).values_list("username", flat=True)
    if names := sorted(before.intersection(present).difference(_with_password())):
        yield f"These changed their password since, and need a reset or `changepassword`: {', '.join(names)}."


def _clear_deleted_text() -> Iterator[str]:
    finish_removals(Removal.objects.all())
    try:
        scrub()
    except PrivacyError as error:
        yield f"{error} A worker tries again later."
