"""Runs one target under Atheris. The other arguments are libFuzzer's; scripts/fuzz gives them."""

import importlib
import os
import sys
import traceback
from functools import partial

import atheris
import django
from django.core.management import call_command

from tests.fuzz.dice import Dice

PARSERS = (
    "providers",
    "conversations.imports",
    "streams.fold.partial_json",
    "streams.transports.protocol",
    "streams.transports.consumer",
)


def run(check, data):
    try:
        check(Dice(data))
    except Exception:
        traceback.print_exc()
        os.abort()  # libFuzzer then saves the input at once, whatever threads are still running


name, *flags = sys.argv[1:]
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
with atheris.instrument_imports(include=PARSERS):
    django.setup()
    module = importlib.import_module(f"tests.fuzz.targets.{name}")
call_command("migrate", verbosity=0)
with module.target() as check:
    atheris.Setup([name, *flags], partial(run, check))
    atheris.Fuzz()
