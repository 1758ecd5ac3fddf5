"""A backup is an instance's archive, with the secret key, that has been read back."""

from pathlib import Path

from privacy.audit import Action, Actor
from privacy.backup import key_file
from privacy.errors import PrivacyError
from privacy.management.base import writing
from privacy.move.archive import Damaged, reading
from privacy.move.departure import export_instance
from privacy.progress import OnProgress


def make_backup(path: Path, actor: Actor, on_progress: OnProgress = lambda *_: None) -> list[str]:
    """Returns what the operator should know. A file that is there already stays if this fails."""
    with writing(path) as output:
        # First, so that every backup names an entry by which a restore knows its journal.
        actor.record(Action.BACKUP)
        notes = export_instance(output, on_progress, key_file.for_backup())
        output.flush()
        _verify(Path(output.name))
    return notes


def _verify(path: Path) -> None:
    try:
        with reading(path) as archive:  # which checks every checksum
            for table in archive.manifest.tables:
                if sum(1 for _ in archive.lines(table.entry)) != table.rows:
                    raise Damaged(table.entry)
    except PrivacyError:
        raise PrivacyError("The backup did not read back as it was written: check its disk.") from None
