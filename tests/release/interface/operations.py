"""What an operator uses: commands, settings and metrics."""

import dataclasses

import msgspec
from django.core import management
from django.core.management.commands import migrate
from django.test import Client, override_settings
from prometheus_client.parser import text_string_to_metric_families

from chatproject import environment
from chatproject.settings import OWN_APPS
from streams.conf import Options
from tests.release.comparison import required
from toolkit.mcp.config import Server

STREAMS_OWN_HOOKS = {"lock_owner", "on_pause", "on_close", "on_end"}


def commands():
    own = {name: app for name, app in management.get_commands().items() if app in OWN_APPS}
    return {name: _command(management.load_command_class(app, name)) for name, app in own.items()}


def _command(command):
    """Without the arguments that are Django's to keep."""
    base = migrate.Command() if isinstance(command, migrate.Command) else management.BaseCommand()
    inherited = arguments(base.create_parser("", ""))
    ours = arguments(command.create_parser("", ""))
    return {name: argument for name, argument in ours.items() if name not in inherited}


def arguments(parser):
    flags = {flag: action for action in parser._actions for flag in action.option_strings}
    places = {f"argument {n}": action for n, action in enumerate(parser._get_positional_actions(), 1)}
    return {name: _argument(action) for name, action in (flags | places).items()}


def _argument(action):
    is_required = action.required and action.nargs != "*"
    takes = {0: "no value", "*": "several values", "+": "several values"}.get(action.nargs, "a value")
    return {takes: {}, **{f"choice {each}": {} for each in action.choices or ()}, **required(is_required)}


def settings():
    return {
        "environment": {name: {} for name in environment.known},
        "MCP file": {
            field.encode_name: required(field.required)
            for field in msgspec.structs.fields(Server)
            if field.name != "name"
        },
        "STREAMS": {
            field.name: required(field.default is field.default_factory is dataclasses.MISSING)
            for field in dataclasses.fields(Options)
            if field.name not in STREAMS_OWN_HOOKS
        },
    }


@override_settings(METRICS_TOKEN="metrics")
def metrics():
    page = Client().get("/metrics", headers={"Authorization": "Bearer metrics"}, HTTP_HOST="localhost").text
    return {
        family.name: {family.type: {}}
        | {f"by {label}": {} for each in family.samples for label in each.labels}
        for family in text_string_to_metric_families(page)
        if family.name.startswith(("steadychat_", "streams_")) and not family.name.endswith("_created")
    }
