"""`steadychat` and `manage.py`. A failure that is not a bug is one sentence, not a traceback."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import InterfaceError, OperationalError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chatproject.settings")
    try:
        django.setup()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except (OperationalError, InterfaceError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        sys.exit(f"The database cannot be used (check DATABASE_URL and the disk): {reason}.")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
