"""`steadychat` and `manage.py`. A failure that is not a bug is one sentence, not a traceback."""

import contextlib
import gc
import importlib.metadata
import os
import sys
from pathlib import Path
from typing import Any

import django
from django.core import checks, management
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, InterfaceError, OperationalError, connections

from chatproject.overview import overview
from plumbing import occupancy
from plumbing.errors import DomainError

# These apply the journal once they have migrated, or have to work where it cannot be applied.
APPLY_NO_JOURNAL = {
    *("serve", "worker", "migrate", "doctor", "restore", "resume_journal", "import_instance"),
    *("translate", "privacy_table", "check", "dbshell", "makemigrations", "showmigrations", "sqlmigrate"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chatproject.settings")
    try:
        _run(Path(sys.argv[0]).name, *sys.argv[1:])
    except (ImproperlyConfigured, management.CommandError, DomainError) as error:
        sys.exit(_sentence(str(error).removeprefix("Error: ")))
    except (DatabaseError, InterfaceError) as error:
        if type(error) not in (DatabaseError, InterfaceError, OperationalError):
            raise  # a broken query or constraint is a bug
        reason = str(error).partition("\n")[0]
        sys.exit(_sentence(f"The database cannot be used (check DATABASE_URL and the disk): {reason}"))
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"{error.filename} cannot be used: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


def _run(program: str, name: str = "help", *arguments: str) -> None:
    """Django's own way prints its usage with each mistake, and the name of the exception's class."""
    if name in ("version", "--version"):
        print(importlib.metadata.version("steadychat"))
        return
    _set_up()
    if name in ("help", "--help", "-h"):
        if not arguments:
            print(overview(program))
            return
        name, arguments = arguments[0], ("--help",)
    if name not in (apps := management.get_commands()):
        raise management.CommandError(f"There is no command {name!r}: `{program} help` lists them.")
    command = management.load_command_class(apps[name], name)
    options = vars(command.create_parser(program, name).parse_args(arguments))
    options["skip_checks"] = True  # Django's take long, and look only at code that the tests have covered
    try:
        _check_privacy_rules()
        with contextlib.nullcontext() if name == "restore" else occupancy.shared():
            if name not in APPLY_NO_JOURNAL:
                _apply_journal()
            _execute(command, options)
    finally:
        connections.close_all()


def _execute(command: management.BaseCommand, options: dict[str, Any]) -> None:
    from privacy.audit import COMMAND  # models can be imported only after the set-up
    from privacy.auditing.acting import acting

    with acting(COMMAND):
        command.execute(*options.pop("args", ()), **options)


def _check_privacy_rules() -> None:
    """An operator's own app may bring a model that export and erasure would miss."""
    for error in checks.run_checks(tags=["privacy"]):
        raise management.CommandError(f"{error.obj.__name__}: {error.msg} {error.hint or ''}".strip())


def _apply_journal() -> None:
    from accounts.schema import is_migrated  # models can be imported only after the set-up
    from privacy.journal.start import apply_journal

    if is_migrated():
        apply_journal()


def _set_up() -> None:
    """Imports make many objects and little garbage, so collecting meanwhile only costs time."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()


def _sentence(text: str) -> str:
    return text.rstrip(".") + "."
